import { createRoot } from "react-dom/client";
import { App } from "./App";
import { INVOICES } from "./invoices";
import "./styles.css";

createRoot(document.getElementById("root") as HTMLElement).render(<App invoices={INVOICES} />);
