"""Turn a page's Markdown into HTML in which nothing can run."""
