import { render, screen } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { expect, test } from "vitest";
import { App } from "./App";
import { INVOICES } from "./invoices";

const numbers = () => screen.queryAllByText(/^INV-/).map((cell) => cell.textContent);

test("shows the first page", () => {
  render(<App invoices={INVOICES} />);
  expect(numbers()).toHaveLength(8);
  expect(screen.getByText("Page 1 of 2")).toBeTruthy();
});

test("turns the page", async () => {
  render(<App invoices={INVOICES} />);
  await userEvent.click(screen.getByRole("button", { name: "Next" }));
  expect(numbers()).toEqual(["INV-109", "INV-110", "INV-111", "INV-112"]);
});

test("adds up what is paid", () => {
  render(<App invoices={INVOICES} />);
  expect(screen.getByText("€5,875.00")).toBeTruthy();
});
