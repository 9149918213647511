"""Amounts, percentages, measures and dates, as English, German, Russian and Chinese spell them."""
