- type: function
  function:
    name: find_order
    description: Look an order up.
    parameters: {type: object, properties: {number: {type: integer}}, required: [number]}
- type: function
  function:
    name: refund
    description: Pay an order back.
    parameters: {type: object, properties: {}}
