import { basename } from "node:path";
export default class {
  id = () => "module";
  callApi = async (prompt) => ({ output: { file: basename("a/b.txt"), prompt } });
}
