"""Find what is wrong with a wiki."""

PUBLIC_MODULES = "findings fixes generated report rule rules runner wording"
