# Roles that only this shop has. They add to the shipped patterns.
patterns:
  - id: payment-method
    applies_to: card
    signals: {ancestor: shop.payments.PaymentMethod}
    role: payment method
    confidence: high
    rationale: The till can charge a sale to it.

  - id: receipt-printer
    applies_to: card
    signals:
      ancestor: Receipts::Printers::Printer
      method: deliver
    role: printer
    confidence: high
    rationale: It hands a receipt to the customer.
