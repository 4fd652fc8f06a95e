"""Works out what the names, types and constants in the declarations of a site mean."""
