"""Find what is wrong with a wiki."""

PUBLIC_MODULES = """
    findings fixes generated habits links published report rule rules runner wording
"""
