"""What wikitool keeps beside a wiki: the catalog, the journal and the locks."""
