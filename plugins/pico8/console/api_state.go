package console

func (c *Console) drawStateFunctions() functions { return functions{} }
