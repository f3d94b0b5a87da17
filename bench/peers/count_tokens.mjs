// Reads a JSON list of texts, and prints the list of their sizes in tokens (o200k_base).

import { json } from "node:stream/consumers";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

const texts = await json(process.stdin);
console.log(JSON.stringify(texts.map((text) => countTokens(text))));
