"""Online Pyramid solitaire: rules, solver, service and command line."""
