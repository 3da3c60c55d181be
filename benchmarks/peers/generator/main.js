// The load generator. It reads a plan as one line of JSON, and ends by writing its findings as one.
import { plan, report } from "./harness.js";

const { run } = await import(`./${plan.scenario}.js`);
report(await run());
