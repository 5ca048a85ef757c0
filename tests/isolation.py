def without_site_settings(environment):
    """The environment, less everything that could lead to a real site's data or mail."""
    return {
        name: value
        for name, value in environment.items()
        if not name.startswith("YACHT_")
        and name not in ("DATABASE_URL", "EMAIL_URL", "DJANGO_SETTINGS_MODULE")
    }
