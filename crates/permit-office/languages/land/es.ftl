parcel =
    .shared = En { $place }, que comparte terreno con este lugar

closure =
    .hint = Nadie puede reservar el lugar mientras esté cerrado, ni otro que comparta su terreno. Después podrá cancelar las reservas ya hechas. Sin horas, ambos días se cierran enteros.
    .clashes = Algunas reservas coinciden con un cierre. Siguen vigentes hasta que las cancele, con reembolso íntegro.

clashes = Conflictos
    .double = El mismo terreno a la misma hora
    .why = Estos lugares comparten terreno, así que solo puede mantenerse una reserva de cada par. La solicitud más antigua aparece primero.
    .keep = Mantener { $reference } y cancelar la otra
    .more = Aparecerán más pares a medida que resuelva estos.
    .closed = Reservas durante un cierre
    .cancel = Elegir las reservas que se cancelan
    .none = No hay reservas en conflicto.

cancelling = Cancelar reservas
    .closed = { $place } está cerrado desde { $start } hasta { $end }. Estas reservas ocupan su terreno en ese periodo.
    .stays = { $reference } conserva { $place } desde { $start } hasta { $end }. Estas reservas ocupan su terreno en ese periodo.
    .which = Reservas que se cancelan
    .refund = Reembolso: { $amount }
    .reason = Motivo para los solicitantes
    .hint = Cada solicitante recibe un aviso con este motivo y se le devuelve todo lo pagado.
    .button = Cancelar y reembolsar
    .changed = Las reservas o sus reembolsos han cambiado, así que no se ha cancelado nada. Revíselos y envíe de nuevo el formulario.
    .wrong = No se ha cancelado nada.
    .done = Las reservas se han cancelado, con reembolso íntegro y este motivo:
    .none = No queda ninguna reserva por cancelar.
    .gone = Ese cierre o esa reserva ya no está vigente, así que no hay nada que cancelar.
    .back = Todos los conflictos
