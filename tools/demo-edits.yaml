# What an agent would write after reading the example's two sources.
- replace: Source - switch-notes
  section: Summary
  body: How an invented layer routes tokens to experts, and what that costs.
- replace: Source - training-diary
  section: Summary
  body: Two training runs, without and with a balancing loss.
- create: Sparse Routing
  type: concept
  description: Sending each token to one expert out of many.
  body: |
    Each token goes to one expert,[^1] which keeps [[Training Cost]] flat. An expert can take only
    so many: see [[Expert Capacity]].

    [^1]: [[Source - switch-notes]] "we route each token to a single expert"
- create: Training Cost
  type: concept
  description: The work that one training step takes.
  body: |
    With [[Sparse Routing]], more experts do not make a token dearer.[^1]

    [^1]: [[Source - switch-notes]] "the cost per token stays constant"
- create: Expert Capacity
  type: concept
  description: The limit on the tokens that one expert takes from a batch.
  body: |
    An expert takes a quarter more than its even share, and no more.[^1] Left alone,
    [[Sparse Routing]] overloads a few experts;[^2] a balancing loss mends that.[^3]

    [^1]: [[Source - switch-notes]] "at most 125% of an even share of the batch"
    [^2]: [[Source - training-diary]] "14% of all tokens overflowed"
    [^3]: [[Source - training-diary]] "Overflow fell to 1%"
