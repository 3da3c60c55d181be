"""Players' reports, and the operator's tools for looking into them and acting."""
