// A worker's time and seed, which the page has put in its name.

import { define, scope } from "./patch.js";

const given = JSON.parse(scope.name);
Object.assign(SETTINGS, given.retake);
define(scope, "name", () => given.name);
