# The stand-in makes the calls that a prompt lists after "call", and says the rest back.
prompts:
  - {raw: '{{text}}', label: plain}
providers:
  - {id: 'openai:chat:gpt-4o-mini', label: openai, config: {tools: 'file://tools.yaml'}}
  - {id: 'groq:llama-3.3-70b-versatile', label: groq, config: {apiBaseUrl: '{{env.OPENAI_BASE_URL}}', tools: 'file://tools.yaml'}}
  - id: anthropic:messages:claude-haiku-4-5
    label: claude
    config:
      tools:
        - {name: find_order, input_schema: {type: object, properties: {number: {type: integer}}, required: [number]}}
        - {name: refund, input_schema: {type: object, properties: {}}}
tests:
  - {description: valid call, vars: {text: 'call [["find_order", {"number": 7}]]'}, assert: [{type: is-valid-openai-tools-call}]}
  - {description: wrong type, vars: {text: 'call [["find_order", {"number": "seven"}]]'}, providers: [openai], assert: [{type: is-valid-openai-tools-call}]}
  - {description: missing argument, vars: {text: 'call [["refund", {}], ["find_order", {}]]'}, providers: [openai], assert: [{type: is-valid-openai-tools-call}]}
  - {description: unknown tool, vars: {text: 'call [["cancel", {}]]'}, providers: [openai], assert: [{type: is-valid-openai-tools-call}]}
  - {description: broken arguments, vars: {text: 'call [["find_order", "{number"]]'}, providers: [openai], assert: [{type: is-valid-openai-tools-call}]}
  - {description: no call, vars: {text: Hello}, assert: [{type: is-valid-openai-tools-call}]}
  - {description: no call wanted, vars: {text: Hello}, assert: [{type: not-is-valid-openai-tools-call}]}
  - {description: words and a call, vars: {text: 'One moment. call [["refund", {}]]'}, providers: [openai], assert: [{type: is-valid-openai-tools-call}, {type: javascript, value: 'output.tool_calls.length === 1'}]}
  - {description: calls as a list, vars: {text: 'call [["find_order", {"number": 7}]]'}, providers: [openai, groq], assert: [{type: javascript, value: 'JSON.parse(output[0].function.arguments).number === 7'}]}
  - {description: calls transformed, vars: {text: 'call [["refund", {}]]'}, providers: [openai], options: {transform: 'output[0].function.name'}, assert: [{type: equals, value: refund}]}
  - {description: calls as text, vars: {text: 'One moment. call [["refund", {}]]'}, assert: [{type: contains, value: '"name":"refund"'}]}
  - {description: all names, vars: {text: 'call [["refund", {}], ["find_order", {"number": 7}]]'}, assert: [{type: tool-call-f1, value: [find_order, refund]}]}
  - {description: half the names, vars: {text: 'Wait. call [["refund", {}]]'}, assert: [{type: tool-call-f1, value: 'find_order, refund'}]}
  - {description: enough names, vars: {text: 'call [["refund", {}]]'}, assert: [{type: tool-call-f1, value: [find_order, refund], threshold: 0.6}]}
  - {description: no names, vars: {text: Hello}, assert: [{type: tool-call-f1, value: refund}]}
  - {description: names not wanted, vars: {text: 'call [["refund", {}]]'}, assert: [{type: not-tool-call-f1, value: find_order}]}
  - {description: finish, vars: {text: 'call [["refund", {}]]'}, assert: [{type: finish-reason, value: tool_calls}]}
  - description: schema
    vars: {text: 'say {"team": "Billing"}'}
    providers: [openai]
    options:
      response_format: {type: json_schema, json_schema: {name: team, schema: {type: object, properties: {team: {type: string}}}}}
    assert: [{type: javascript, value: output.team === 'Billing'}]
  - description: schema for Claude
    vars: {text: 'say {"team": "Billing"}'}
    providers: [claude]
    options:
      output_format: {type: json_schema, schema: {type: object, properties: {team: {type: string}}, required: [team], additionalProperties: false}}
    assert: [{type: javascript, value: output.team === 'Billing'}]
