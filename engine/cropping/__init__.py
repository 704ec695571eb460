"""From an analysed photo to ranked crops."""
