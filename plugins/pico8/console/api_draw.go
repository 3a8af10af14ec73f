package console

func (c *Console) drawFunctions() functions { return functions{} }
