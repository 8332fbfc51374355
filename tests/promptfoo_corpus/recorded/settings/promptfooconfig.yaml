# To "settings" the stand-in replies with the request, less its messages.
prompts:
  - {raw: settings, label: plain}
x-local: &local {apiBaseUrl: '{{env.OPENAI_BASE_URL}}', apiKey: '{{env.OPENAI_API_KEY}}'}
providers:
  - {id: 'openai:gpt-4o-mini', label: openai}
  - {id: 'openai:chat:gpt-4o', label: openai tuned, config: {temperature: 0.7, max_tokens: 50, top_p: 0.9, seed: 3, stop: [END]}}
  - {id: 'openai:chat:gpt-4o', label: openai passthrough, config: {passthrough: {seed: 9}}}
  - {id: 'openai:chat:gpt-5-mini', label: reasoning with temperature, config: {temperature: 0, max_completion_tokens: 900}}
  - {id: 'openai:chat:o3-mini', label: reasoning with effort, config: {reasoning_effort: low, max_completion_tokens: 900}}
  - {id: 'openrouter:meta-llama/llama-3.3-70b-instruct', label: openrouter, config: {<<: *local, top_p: 0.5}}
  - {id: 'groq:llama-3.1-8b-instant', label: groq, config: {<<: *local, temperature: 0.2}}
  - {id: 'deepseek:deepseek-chat', label: deepseek, config: *local}
  - {id: 'xai:grok-3', label: xai, config: *local}
  - {id: 'togetherai:meta-llama/Llama-3.3-70B-Instruct-Turbo', label: together, config: {<<: *local, max_tokens: 64}}
  - {id: 'anthropic:messages:claude-haiku-4-5', label: claude, config: {stop_sequences: [END], temperature: 0.3}}
  - id: openai:chat:gpt-4o
    label: variable in a tool
    config:
      tools: [{type: function, function: {name: find_order, description: 'Search {{shop}}', parameters: {type: object, properties: {}}}}]
  - id: anthropic:messages:claude-haiku-4-5
    label: variable in a tool for Claude
    config:
      tools: [{name: find_order, description: 'Search {{shop}}', input_schema: {type: object, properties: {}}}]
  - id: anthropic:messages:claude-haiku-4-5
    label: OpenAI's tool for Claude
    config:
      tool_choice: {type: function, function: {name: refund}}
      tools: [{type: function, function: {name: refund, parameters: {type: object, properties: {}}}}]
  - id: openai:chat:gpt-4o
    label: variable in a schema
    config:
      response_format: {type: json_schema, json_schema: {name: team, schema: {type: object, properties: {team: {type: string, description: 'At {{shop}}'}}}}}
tests:
  - {description: as configured, vars: {shop: the bakery}}
  - {description: overridden, vars: {shop: the mill}, options: {temperature: 0.5}, providers: [groq, claude]}
