package console

func (c *Console) spriteFunctions() functions { return functions{} }
