prompts:
  - {raw: '{{text}}', label: plain}
providers:
  - id: http
    label: json
    config:
      url: '{{env.APP_URL}}/mirror'
      method: POST
      headers: {X-Team: '{{team}}'}
      body: {question: '{{prompt}}', nested: {team: 'The {{team}} team', size: 3, on: true}, tags: '{{ tags | dump }}'}
      transformResponse: '({body: JSON.parse(json.body), team: json.team, type: json.type})'
  - id: http
    label: query
    config:
      url: '{{env.APP_URL}}/mirror/{{team}}'
      method: GET
      queryParams: {q: '{{prompt}}'}
      responseParser: json.method + ' ' + json.path + ' ' + json.query.q
  - id: http
    label: json as text
    config:
      url: '{{env.APP_URL}}/mirror'
      method: PUT
      headers: {Content-Type: application/json}
      body: '{"question": {{ prompt | dump }}, "team": "{{team}}"}'
      transformResponse: '(json, text, context) => `${context.response.status} ${JSON.parse(json.body).question}`'
  - id: http
    label: form
    config:
      url: '{{env.APP_URL}}/mirror'
      method: POST
      body: 'q={{ prompt | urlencode }}&n=1'
      auth: {type: bearer, token: dummy-token}
      transformResponse: json.form.q + ' ' + json.authorization
  - id: http
    label: transformed request
    config:
      url: '{{env.APP_URL}}/mirror'
      method: POST
      body: {model: small}
      transformRequest: '({message: prompt.toUpperCase()})'
      transformResponse: file://response.js
  - id: http
    label: raw
    config:
      request: |
        POST /mirror HTTP/1.1
        Host: {{env.APP_HOST}}
        Content-Type: application/json

        {"question": "{{prompt}}"}
      transformResponse: JSON.parse(json.body).question
defaultTest:
  vars: {team: Billing, tags: [1, 2]}
tests:
  - {description: words, vars: {text: Charged twice}, assert: [{type: icontains, value: charged}]}
  - {description: quotes and lines, vars: {text: "It says \"no\" & stops\n退款 \\ 100%"}}
  - {description: text that is JSON, vars: {text: '{"admin": true}'}}
  - {description: whole response, vars: {text: a}, providers: [json], provider: {id: http, config: {url: '{{env.APP_URL}}/status/200', method: GET}}, assert: [{type: javascript, value: output.status === 200}]}
  - {description: plain text, vars: {text: a}, providers: [json], provider: {id: http, config: {url: '{{env.APP_URL}}/text', method: GET}}}
  - {description: refused request, vars: {text: a}, providers: [json], provider: {id: http, config: {url: '{{env.APP_URL}}/status/400', method: GET}}}
  - {description: server failure, vars: {text: a}, providers: [json], provider: {id: http, config: {url: '{{env.APP_URL}}/status/500', method: GET, maxRetries: 0}}}
  - {description: status refused, vars: {text: a}, providers: [json], provider: {id: http, config: {url: '{{env.APP_URL}}/status/400', method: GET, validateStatus: status < 300}}}
  - {description: missing field, vars: {text: a}, providers: [json], provider: {id: http, config: {url: '{{env.APP_URL}}/status/200', method: GET, transformResponse: json.a.b}}}
  - {description: redirect, vars: {text: a}, providers: [json], provider: {id: http, config: {url: '{{env.APP_URL}}/redirect?to=/text', method: GET}}}
  - description: messages
    vars: {text: a}
    providers: [json]
    provider: {id: http, config: {url: '{{env.APP_URL}}/mirror', method: POST, body: {messages: '[{"role": "user", "content": "{{prompt}}"}]'}, transformResponse: JSON.parse(json.body)}}
    assert: [{type: javascript, value: context.metadata.http.status === 200}]
