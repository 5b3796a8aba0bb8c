"""The first screen: the site's playbooks."""
