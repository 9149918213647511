"""Find what is wrong with a wiki."""

PUBLIC_MODULES = "findings fixes generated habits links report rule rules runner wording"
