"""Every git command that wikitool runs, each as a named function. No other package runs git.

`repository.Git` is the handle that these functions take, and `process` starts git for them.
Importing these modules is cheap: GitPython is imported by the first command that changes something.
"""

PUBLIC_MODULES = """
    commit history lfs merge objects position proposal_refs refs remotes repository stage trees
    work_tree
"""
