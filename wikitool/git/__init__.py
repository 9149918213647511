"""Every git command that wikitool runs, each as a named function. No other package runs git.

    process      starts git, and turns its failures into errors
    repository   `Git`, the handle that every function here takes
    objects      reads blobs through one long-lived process
    refs         names of commits, branches and ancestry
    history      commits and their trailers
    position     where a clone stands: its branch, its destination and what is published
    trees        listing and comparing trees
    work_tree    what git knows of the files on disk
    stage        building trees in a temporary index
    commit       making commits
    merge        merging trees and files in memory
    remotes      fetching and pushing
    proposal_refs  the branches and tags that hold proposals

Importing these modules is cheap: GitPython is imported by the first command that changes something.
"""

PUBLIC_MODULES = """
    commit deleted history lfs merge objects position proposal_refs refs remotes repository stage
    trees work_tree
"""
