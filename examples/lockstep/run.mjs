// Prints what the native program does, from its wasm module.
import { readFileSync } from "node:fs";

const { exports } = (await WebAssembly.instantiate(readFileSync(process.argv[2]))).instance;
for (let number = 0; number < exports.plays(); number++) {
  console.log(`${number} ${BigInt.asUintN(64, exports.hash_of(number)).toString(16).padStart(16, "0")}`);
}
