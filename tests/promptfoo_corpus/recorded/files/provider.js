module.exports = class Shop {
  constructor(options) {
    this.mark = options.config.mark;
  }
  id() {
    return "shop";
  }
  async callApi(prompt, context) {
    console.log("Asked about", context.vars.text);
    await new Promise((resolve) => setTimeout(resolve, 1));
    if (context.vars.text === "fail") return { error: "The shop is shut." };
    return { output: prompt + this.mark, metadata: { source: "shop" }, tokenUsage: { prompt: 3, completion: 2 } };
  }
};
