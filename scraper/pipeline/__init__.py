"""What the commands do: resolve, list, plan, fetch, prove, derive, publish."""
