# Graders, embedders, and the settings that assertions and hooks hand to each other.
prompts:
  - {raw: '{{text}}', label: plain}
providers:
  - {id: echo, label: echo}
defaultTest:
  options: {provider: 'file://grader.py'}
tests:
  - {description: rubric met, vars: {text: Thank you kindly}, assert: [{type: llm-rubric, value: is polite}]}
  - {description: rubric missed, vars: {text: Go away}, assert: [{type: llm-rubric, value: is polite}]}
  - {description: rubric negated, vars: {text: Go away}, assert: [{type: not-llm-rubric, value: is polite}]}
  - {description: rubric below threshold, vars: {text: Thank you kindly}, assert: [{type: llm-rubric, value: is polite, threshold: 0.95}]}
  - {description: rubric of a field, vars: {text: '{"a": "Go away", "b": "kindly"}'}, assert: [{type: llm-rubric, value: is polite, transform: JSON.parse(output).a}]}
  - {description: own rubric prompt, vars: {text: Go away, tone: kindly}, assert: [{type: llm-rubric, value: is polite, rubricPrompt: '{{tone}} {{output}}'}]}
  - {description: same meaning, vars: {text: my card was charged twice}, assert: [{type: similar, value: my card was charged twice, provider: 'openai:embedding:text-embedding-3-small'}]}
  - {description: own embedder, vars: {text: aab}, assert: [{type: similar, value: abb, threshold: 0.7, provider: 'file://grader.py'}]}
  - {description: own embedder far, vars: {text: aab}, assert: [{type: similar, value: abb, threshold: 0.9, provider: 'file://grader.py'}]}
  - {description: own embedder negated, vars: {text: aab}, assert: [{type: not-similar, value: abb, threshold: 0.9, provider: 'file://grader.py'}]}
  - {description: own embedder any of, vars: {text: aab}, assert: [{type: similar, value: [bbb, aab], provider: 'file://grader.py'}]}
  - {description: config of a set, vars: {text: Hi}, assert: [{type: assert-set, config: {most: 5}, assert: [{type: javascript, value: 'output.length < (context.config?.most ?? 0)'}]}]}
  - {description: config of an assertion, vars: {text: Hi}, assert: [{type: javascript, config: {most: 5}, value: output.length < context.config.most}]}
  - {description: metadata of the test, vars: {text: Hi}, metadata: {team: Billing}, assert: [{type: javascript, value: context.test.metadata.team === 'Billing'}]}
  - {description: file in an object, vars: {text: '{{order.note}}', order: {note: 'file://note.txt'}}, options: {transform: "output.startsWith('file:///')"}}
  - {description: file in a list, vars: {text: ['file://note.txt']}}
  - {description: variable in an object, vars: {name: Ada, order: {note: 'For {{name}}'}, text: Hi}, assert: [{type: javascript, value: context.vars.order.note === 'For Ada'}]}
  - {description: value from a file, vars: {text: Leave it at the door}, assert: [{type: equals, value: 'file://note.txt'}]}
  - {description: variables transformed, vars: {text: hi}, options: {transformVars: '{...vars, text: vars.text.toUpperCase()}'}, assert: [{type: equals, value: '{{text}}'}]}
  - {description: component results, vars: {text: Hi}, assert: [{type: javascript, value: '({pass: true, score: 0.5, reason: "Half", componentResults: [{pass: false, score: 0, reason: "No"}]})'}]}
  - {description: weights and a threshold, vars: {text: Hi}, threshold: 0.6, assert: [{type: javascript, value: '0.5', weight: 3, metric: half}, {type: contains, value: H}]}
  - {description: given output, vars: {text: unused}, providerOutput: {team: Billing}, assert: [{type: javascript, value: output.team === 'Billing'}, {type: is-json}]}
  - {description: transform to a number, vars: {text: Hello}, options: {transform: output.length}, assert: [{type: equals, value: 5}, {type: javascript, value: output === 5}]}
  - {description: transform to a list, vars: {text: 'a,b'}, options: {transform: "output.split(',')"}, assert: [{type: equals, value: [a, b]}, {type: python, value: len(output) == 2}]}
  - {description: transform to nothing, vars: {text: Hi}, options: {transform: "output.replace('Hi', '')"}, assert: [{type: not-contains, value: Hi}]}
  - {description: prompt in the context, vars: {text: Hi}, options: {prefix: 'Oh '}, assert: [{type: javascript, value: context.prompt === 'Oh Hi'}]}
  - {description: pattern with a variable, vars: {text: Order 17, number: 17}, assert: [{type: regex, value: 'Order {{number}}$'}]}
  - {description: list with a variable, vars: {text: Order 17, number: 17}, assert: [{type: contains-all, value: [Order, '{{number}}']}]}
  - {description: object with a variable, vars: {text: '{"team": "Billing"}', team: Billing}, assert: [{type: equals, value: {team: '{{team}}'}}]}
  - {description: own provider, vars: {text: Hi}, provider: 'file://grader.py', assert: [{type: is-json}]}
