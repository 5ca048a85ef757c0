"""The messages of Django and allauth that a player can meet. Their own are formal in places."""

MESSAGES: tuple[str | tuple[str, str], ...] = (
    "Current Password",
    "Email (optional)",
    "Email address",
    "Ensure this value is greater than or equal to %(limit_value)s.",
    "Ensure this value is less than or equal to %(limit_value)s.",
    "Enter a valid email address.",
    "Enter a whole number.",
    "New Password",
    "New Password (again)",
    "Null characters are not allowed.",
    "Password successfully changed.",
    "Password successfully set.",
    "Password (again)",
    "The username and/or password you specified are not correct.",
    "This field is required.",
    "This password is too common.",
    "You have signed out.",
    "You must type the same password each time.",
    (
        "Ensure this value has at most %(limit_value)d character (it has %(show_value)d).",
        "Ensure this value has at most %(limit_value)d characters (it has %(show_value)d).",
    ),
    (
        "This password is too short. It must contain at least %d character.",
        "This password is too short. It must contain at least %d characters.",
    ),
)
