"""Reading what people, displays and step files write: units, quantities, values and the names of removals."""
