"""What the admin does around the running bot: set it up, check it, watch it, catch up and retract."""
