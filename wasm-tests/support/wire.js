// A loopback model server that speaks Anthropic Messages, OpenAI Responses, chat completions and Gemini.
// It plays a script, and audits each request against a model of the provider's documented rules.
// Tokens are characters / 4. The cache never expires and has no minimum size.
import { hash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const list = (content) => (typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []));
const block = (role, value, facts = {}) => {
  const text = JSON.stringify([role, value], (key, it) => (key === "cache_control" ? undefined : it));
  return { role, text, isMarked: !!value?.cache_control, ...facts };
};
const tool = (value) => block("tools", value, { declares: [(value.function ?? value).name] });

/** For each format: a request as blocks in the order of caching, and a reply as server-sent events. */
const FORMATS = {
  anthropic: {
    path: /\/messages/,
    blocks: ({ tools = [], system = [], messages }) => [
      ...tools.map(tool),
      ...system.map((it) => block("system", it)),
      ...messages.flatMap(({ role, content }) =>
        list(content).map((it) =>
          block(role, it, {
            ...(it.type === "tool_use" && { call: it.id, name: it.name }),
            ...(it.type === "tool_addition" && { declares: [it.tool.definition.name] }),
            result: it.tool_use_id,
            signature: it.signature,
            isEmpty: it.text?.trim() === "" || it.content?.length === 0,
          }),
        ),
      ),
    ],
    reply: ({ id, model, text, calls, signature, usage: { fresh, read, written } }) => [
      {
        type: "message_start",
        message: {
          id,
          model,
          usage: { input_tokens: fresh, cache_read_input_tokens: read, cache_creation_input_tokens: written },
        },
      },
      ...[
        [{ type: "thinking", thinking: `Thought ${id}`, signature }],
        ...(text ? [[{ type: "text", text }]] : []),
        ...calls.map(({ id, name, args }) => [{ type: "tool_use", id, name }, JSON.stringify(args)]),
      ].flatMap(([content_block, partial_json], index) => [
        { type: "content_block_start", index, content_block },
        ...(partial_json
          ? [{ type: "content_block_delta", index, delta: { type: "input_json_delta", partial_json } }]
          : []),
        { type: "content_block_stop", index },
      ]),
      {
        type: "message_delta",
        delta: { stop_reason: calls.length ? "tool_use" : "end_turn" },
        usage: { output_tokens: 20 },
      },
      { type: "message_stop" },
    ],
  },
  responses: {
    path: /\/responses/,
    blocks: ({ tools = [], input }) => [
      ...tools.map(tool),
      ...input
        .filter((it) => it.type !== "configuration_update")
        .map((it) =>
          block(it.role ?? (it.type.endsWith("_output") ? "user" : "assistant"), it, {
            ...(it.type === "function_call" && { call: it.call_id, name: it.name }),
            ...(it.type === "function_call_output" && { result: it.call_id }),
            declares: it.tools?.map(({ name }) => name),
            // The ids that this server gives hold the number of the request that they answer.
            isOrphan: /^(fc_call|msg)_r\d/.test(it.id) && !input.some(({ id }) => id === `rs_${/r\d+/.exec(it.id)}`),
            signature: it.encrypted_content,
          }),
        ),
    ],
    reply({ id, text, calls, signature, usage: { total, read } }) {
      const output = [
        { type: "reasoning", id: `rs_${id}`, summary: [], encrypted_content: signature },
        ...(text
          ? [{ type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text }] }]
          : []),
        ...calls.map(({ id, name, args }) => ({
          type: "function_call",
          id: `fc_${id}`,
          call_id: id,
          name,
          arguments: JSON.stringify(args),
        })),
      ];
      const usage = {
        input_tokens: total,
        output_tokens: 20,
        total_tokens: total + 20,
        input_tokens_details: { cached_tokens: read },
      };
      return [
        { type: "response.created", response: { id } },
        ...output.flatMap((item, output_index) =>
          ["added", "done"].map((step) => ({ type: `response.output_item.${step}`, output_index, item })),
        ),
        { type: "response.completed", response: { id, status: "completed", output, usage } },
      ];
    },
  },
  chat: {
    path: /\/chat\/completions/,
    blocks: ({ tools = [], messages }) => [
      ...tools.map(tool),
      ...messages.flatMap(({ tool_calls = [], ...it }) => [
        block(it.role, it, {
          result: it.tool_call_id,
          declares: it.tools?.map((it) => it.function.name),
          isEmpty: !it.content?.length && !tool_calls.length && !it.tools,
        }),
        ...tool_calls.map((call) => block(it.role, call, { call: call.id, name: call.function.name })),
      ]),
    ],
    reply({ id, text, calls, usage: { total, read } }) {
      const tool_calls = calls.map(({ id, name, args }, index) => ({
        index,
        id,
        type: "function",
        function: { name, arguments: JSON.stringify(args) },
      }));
      const usage = { prompt_tokens: total, completion_tokens: 20, prompt_tokens_details: { cached_tokens: read } };
      const delta = { role: "assistant", reasoning_content: `Thought ${id}`, content: text, tool_calls };
      return [{ id, choices: [{ index: 0, delta, finish_reason: calls.length ? "tool_calls" : "stop" }], usage }];
    },
  },
  gemini: {
    path: /:streamGenerateContent/,
    blocks: ({ tools = [], systemInstruction, contents }) => [
      ...tools.flatMap((it) => it.functionDeclarations).map(tool),
      block("system", systemInstruction),
      ...contents.flatMap(({ role, parts }) =>
        parts.map((it, at) =>
          block(role === "model" ? "assistant" : role, it, {
            ...(it.functionCall && { call: it.functionCall.id ?? it.functionCall.name, name: it.functionCall.name }),
            result: it.functionResponse && (it.functionResponse.id ?? it.functionResponse.name),
            isUnsigned: at === parts.findIndex((it) => it.functionCall) && !it.thoughtSignature,
            isEmpty: it.text === "",
          }),
        ),
      ),
    ],
    reply({ text, calls, signature, usage: { total, read } }) {
      const parts = [
        ...(text ? [{ text }] : []),
        ...calls.map((functionCall, at) => ({ functionCall, ...(at === 0 && { thoughtSignature: signature }) })),
      ];
      const usageMetadata = {
        promptTokenCount: total,
        cachedContentTokenCount: read,
        candidatesTokenCount: 20,
        totalTokenCount: total + 20,
      };
      return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata }];
    },
  },
};

const chain = (before, text) => hash("sha256", before + text, "base64");

/** What a provider would refuse. */
function faultsOf(blocks) {
  const [faults, open] = [[], []];
  for (const [at, { role, call, result, isEmpty, isUnsigned, isOrphan, signature }] of blocks.entries()) {
    const isInTurn = role === "assistant" && blocks[at - 1].role === "assistant";
    if (call) open.push(call);
    else if (result && open.includes(result)) open.splice(open.indexOf(result), 1);
    else if (result) faults.push(`result ${result} has no call`);
    else if (open.length && !isInTurn) faults.push(`no result for ${open.splice(0)}`);
    if (isEmpty) faults.push(`block ${at} is empty`);
    if (isOrphan) faults.push(`block ${at} has the id of an item that was paired with missing reasoning`);
    if (isUnsigned) faults.push(`call ${call} has no signature`);
    if (signature && blocks[at + 1]?.role !== "assistant") faults.push(`nothing follows the reasoning at ${at}`);
    if (
      role === "assistant" &&
      /system|developer|tools/.test(blocks[at - 1].role) &&
      !blocks.slice(0, at).some((it) => it.role === "user")
    )
      faults.push("the model speaks first");
  }
  if (open.length) faults.push(`no result for ${open}`);
  if (blocks.at(-1).role === "assistant") faults.push("the model speaks last");
  if (blocks.filter((it) => it.isMarked).length > 4) faults.push("more than 4 cache_control marks");
  return faults;
}

/** A signature covers all that came before it, except reasoning. Only Claude 5.5+, Fable 5.1+ and GPT-6.2+ check that. */
function reasoningOf(blocks) {
  let [signature, sent, stale] = ["", 0, 0];
  for (const it of blocks) {
    if (!it.signature) signature = chain(signature, it.text);
    else [sent, stale] = [sent + 1, stale + (it.signature !== signature)];
  }
  return { signature, sent, stale };
}

/** Anthropic writes at marks and looks 20 blocks back from each. GPT-5.6+ writes at a request's end. Others: any prefix. */
function usageOf(format, model, blocks, cache) {
  let [key, total] = [model, 0];
  const prefixes = blocks.map(({ text }) => {
    [key, total] = [chain(key, text), total + Math.ceil(text.length / 4)];
    return { key, tokens: total };
  });
  const marks =
    format === "anthropic"
      ? [...blocks.keys()].filter((at) => blocks[at].isMarked)
      : /gpt-(5\.6|[6-9])/.test(model)
        ? [blocks.length - 1]
        : undefined;
  // A run of calls, or of results, is one position.
  let position = 0;
  const positions = blocks.map((it, at) => {
    position += !["call", "result"].some((kind) => it[kind] && blocks[at - 1][kind]);
    return position;
  });
  const isSeen = (at) =>
    format !== "anthropic" || marks.some((mark) => at <= mark && positions[mark] - positions[at] < 20);
  const read = prefixes.findLast(({ key }, at) => cache.has(key) && isSeen(at))?.tokens ?? 0;
  for (const at of marks ?? blocks.keys()) cache.add(prefixes[at].key);
  const written = marks?.length ? prefixes[marks.at(-1)].tokens - read : 0;
  return { total, read, written, fresh: total - read - written };
}

/** A step of the script is a text, or a list of calls which may start with a text. A request with no tools gets a summary. */
export async function serve(script) {
  const [steps, requests, cache] = [[...script], [], new Set()];
  const server = createServer(async (request, response) => {
    const [format, speech] = Object.entries(FORMATS).find(([, { path }]) => path.test(request.url)) ?? [];
    if (!format) return response.writeHead(404).end();
    const body = await json(request);
    const [id, model, blocks] = [`r${requests.length + 1}`, body.model ?? request.url, speech.blocks(body)];
    const declared = new Set(blocks.flatMap(({ declares }) => declares ?? []));
    const step = declared.size ? (steps.shift() ?? "Done.") : "Summary of the work so far.";
    const parts = [step].flat();
    const text = parts.find((part) => typeof part === "string") ?? "";
    const calls = parts
      .filter((part) => part.tool)
      .map(({ tool, input }, at) => ({ id: `call_${id}_${at}`, name: tool, args: input }));
    const { signature, ...reasoning } = reasoningOf(blocks);
    const usage = usageOf(format, model, blocks, cache);
    const turns = format === "responses" ? [] : (body.messages ?? body.contents).map(({ role }) => role);
    const speaksTwice = turns.some((role, at) => /assistant|model/.test(role) && role === turns[at - 1]);
    requests.push({
      body,
      usage,
      reasoning,
      faults: [...faultsOf(blocks), ...(speaksTwice ? ["two answers in a row"] : [])],
    });
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of speech.reply({ id, model, text, calls, signature, usage }))
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    response.end(format === "chat" ? "data: [DONE]\n\n" : "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    steps,
    close: () => server.close().closeAllConnections(),
  };
}
