package console

import "iter"

// Words is [lua.VM.Words], with the API's names among them.
func (c *Console) Words() iter.Seq2[string, bool] { return c.vm.Words() }

// APIWords is [Console.Words] for a cart with no code.
func APIWords() iter.Seq2[string, bool] { return NewCompanion(Config{}).console.Words() }
