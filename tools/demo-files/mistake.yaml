# Wrong on purpose. Its quotation is in the source, so only a reader can tell.
- append: Expert Capacity
  body: |
    Tokens past that limit wait for the next batch.[^1]

    [^1]: [[Source - switch-notes]] "Tokens past that limit"
