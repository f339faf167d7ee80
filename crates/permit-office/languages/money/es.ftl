pay =
    .changed = El importe pendiente ha cambiado. No se ha cobrado nada. Compruebe el importe antes de pagar.

money =
    .payment-reversed = { $amount } registrado y después anulado
    .refund-held = La oficina está comprobando una devolución de { $amount }
    .refund-settled = { $amount } saldado por otra vía
    .refund-cancelled = Una devolución de { $amount } se ha compensado o anulado: no la envíe
    .no-longer-owed = Esa devolución ha cambiado o ya no se debe. No se ha guardado nada. Revise la lista de abajo.

export =
    .fees = Conceptos de tasas (CSV)

reassess =
    .replaced = Usted escribió { $amount } para «{ $line }». Otra persona ha cambiado esa línea, y el formulario tiene ahora su cambio.

transfer =
    .value-date = Fecha valor, si no es hoy
    .hint = Si no coincide con lo pendiente, se le preguntará antes. Si una línea paga varias solicitudes, registre la parte de cada una.

history =
    .refund_failed = La devolución fue rechazada
    .reversed = Asiento anulado
    .settled = Discrepancia resuelta

reverse = ¿Registrado por error?
    .hint = Se añade un asiento de anulación con su nombre. No se mueve dinero.
    .button = Anular { $amount }

doubt = ¿Registrar una transferencia de { $amount }?
    .not-yet = Aún no se ha registrado nada
    .changed = Esta solicitud ha cambiado mientras trabajaba en ella.
    .shared = Esa línea del extracto ya paga { $amount } de { $reference }. Continúe solo si cubre ambas.
    .twin = Ya hay registrada una transferencia del mismo importe. Compruebe que esta es otra.
    .ended = Esta solicitud ha terminado, así que habría que devolver { $amount }. Si la reabre antes, ese importe paga las tasas.
    .surplus = Son { $amount } más de lo pendiente, que habría que devolver.
    .short = Quedarían { $amount } pendientes.
    .yes = Sí, registrar { $amount }
    .no = No, volver a la solicitud

discrepancies = Importes que no cuadran
    .why = Nada de esto es una orden de pago. Averigüe qué ha pasado y resuélvalo indicando el motivo.
    .none = Todo cuadra.
    .open = Ver y resolver las discrepancias
    .cause = Causa: { $cause } ({ $id })
    .refund = Importe que la oficina aún debe enviar ({ $currency }), o 0
    .settle = Marcar como resuelta
    .write-off = Dar de baja
    .not-saved = No se ha guardado nada. Compruebe el importe y el motivo.

discrepancy =
    .unknown_application = Se pagaron { $amount } por una solicitud que se ha perdido
    .unexplained_refund = Se devolvieron { $amount } por un paso que se ha perdido
    .dispute = El banco del pagador disputa { $amount }. Responda en el panel de Stripe
    .outside_refund = Se devolvieron { $amount } desde el panel de Stripe
    .refund_held = No se envió una devolución de { $amount }. Puede que el ciudadano ya tenga el dinero
    .refund_stuck = Stripe no ha aceptado una devolución de { $amount }. Se sigue intentando, así que no la envíe usted. Avise a quien administra el servicio
    .shortfall = Faltan { $amount } desde que se anuló un pago. Registre la transferencia correcta o dé de baja el importe
    .refund_without_payment = Se devolvieron { $amount } de una transferencia que después se anuló
    .pretend_payment = Se pagaron { $amount } con dinero ficticio. Anule ese pago para pedir dinero real
