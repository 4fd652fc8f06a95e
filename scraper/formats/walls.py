"""The marks of the pages that stand in a reader's way, for matching without regard to case."""

BOT_WALL = (
    rb"anubis_challenge|/\.within\.website/|not a bot|/cdn-cgi/challenge-platform/|cf-chl-|"
    rb"<title>Just a moment|g-recaptcha|h-captcha"
)
LOGIN_FORM = rb"""type=["']?password|name=["']?SAMLRequest|<title>[^<]{0,80}\b(?:sign|log)[ -]?(?:in|on)\b"""
