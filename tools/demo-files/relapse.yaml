# The corrected mistake, in other words and on another page.
- append: Sparse Routing
  body: Tokens past the limit must wait for the next batch.
