# A longer page, with a claim of each support. One figure is wrong on purpose.
- replace: Source - serving-report
  section: Summary
  body: What the sparse model gained in speed, and what it cost in memory.
- create: Mixture of Experts
  type: synthesis
  description: More parameters for the same work, paid for in memory.
  body: |
    A mixture of experts replaces one large layer with several small ones. Through
    [[Sparse Routing]], each token visits only one of them.[^1] The model can therefore grow while
    its [[Training Cost]] stays flat.[^2]

    ## Is it worth it?

    In service, the sparse model answered 2,400 requests a minute, against 900 for a dense model of
    equal quality.[^3] The advantage did not depend on the time of day.[^4]

    | Model | Requests a minute | Memory |
    |---|--:|--:|
    | Dense[^4] | 900 | 14 GB |
    | Sparse[^4] | 2,400 | 48 GB |

    It also drew 30% less power.[^4]

    > [!warning] Small batches
    > With few tokens at a time, the load spreads badly over the experts.[^5]

    ## Keeping the experts busy

    Each expert has a fixed [[Expert Capacity]]. With $n$ tokens in a batch and $e$ experts, it is

    $$C = 1.25 \cdot \frac{n}{e}$$

    Tokens past that limit skip the layer, and so learn nothing from it.[^6]

    [^1]: [[Source - switch-notes]] "we route each token to a single expert"
    [^2]: [[Source - switch-notes]] "the cost per token stays constant"
    [^3]: [[Source - serving-report]] "the sparse model answered 2,400 requests a minute, where the dense one managed 900"
    [^4]: [[Source - serving-report]]
    [^5]: [[Source - serving-report]] "Small batches spread badly over the experts"
    [^6]: [[Source - switch-notes]] "Tokens past that limit skip the layer"
- append: Training Cost
  body: That is the point of a [[Mixture of Experts]].
