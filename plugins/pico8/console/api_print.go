package console

func (c *Console) printFunctions() functions { return functions{} }

// printHelpers are for prelude_print.lua.
func (c *Console) printHelpers() functions { return functions{} }
