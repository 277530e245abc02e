"""The site's languages: their catalogues, how one is chosen, and how they are kept up to date."""
