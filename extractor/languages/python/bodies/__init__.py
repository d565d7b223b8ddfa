"""One pass over the statements of a module, after declarations are resolved.

It finds what each name, attribute and call refers to, where the text decides that:

    def pay(cart: Cart):      `cart` is an instance of Cart, by its annotation
        till = Till()         `till` is an instance of Till, by its constructor
        till.ring(cart)       a call of `Till.ring`, wherever the MRO has it
        cart.owner.notify()   unresolved, unless the class of `owner` is declared too

This is no type checker. It reads signatures and assigned attributes, and never another body.
"""
