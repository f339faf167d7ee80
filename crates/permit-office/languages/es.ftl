# Model-written translation of en.ftl.

language-name = Español

date-and-time = { $date }, { $time }

skip-to-content = Ir al contenido principal

error = Error

problem = Hay un problema

go-home = Ir a la página de inicio

bad-link = Página no encontrada
    .why = Compruebe que el enlace está completo.

bad-request = No ha funcionado
    .why = Vuelva atrás, recargue la página e inténtelo de nuevo.

try-later = Lo sentimos, hay un problema con el servicio
    .why = Inténtelo de nuevo en unos minutos.

sign-in = Iniciar sesión
    .why-citizen = Inicie sesión para ver su solicitud.
    .why-clerk = Inicie sesión para tramitar solicitudes.
    .sample-citizen = Iniciar sesión con la cuenta ciudadana de ejemplo
    .sample-clerk = Iniciar sesión con la cuenta de ejemplo del personal
    .token = Su código de acceso
    .hint = Se lo dio la oficina de permisos. Empieza por po_
    .failed-citizen = No es el token ni el código de una cuenta ciudadana. Compruebe que esté completo.
    .failed-clerk = No es el token ni el código de una cuenta del personal. Compruebe que esté completo.
    .with-account = Iniciar sesión con su cuenta
    .with-token = Iniciar sesión con un código de acceso
    .as-clerk = Para el personal: ir a la gestión
    .why-connect = Inicie sesión para conectar su asistente de IA.
    .why-apply = Inicie sesión para poder volver a su solicitud más tarde.
    .token-or-code = Su token o código de recuperación
    .code-hint = Recibió el código al crear su cuenta. Los tokens los entrega la oficina de permisos.
    .failed-passkey = Esa llave de acceso no abre esta página. Elija otra o use su código de recuperación.
    .failed-new-passkey = No se pudo guardar la llave de acceso y no se creó ninguna cuenta. Inténtelo de nuevo o créela solo con un código.
    .too-many = Hoy se han creado demasiadas cuentas. Vuelva a intentarlo mañana o acuda a la ventanilla.

sign-out = Cerrar sesión

not-signed-in = No ha iniciado sesión
    .why = El inicio de sesión se canceló o tardó demasiado. Vuelva a abrir su enlace.

not-admitted = Esta cuenta no se puede usar aquí
    .why = Si cree que es un error, contacte con la oficina de permisos.

unsent = Su formulario aún no se ha enviado
    .why = Su sesión ha terminado, así que aún no se ha guardado nada. Inicie sesión de nuevo y podrá enviar lo que ha escrito.
    .no-file = Su archivo no se ha guardado y tendrá que elegirlo de nuevo.
    .other-tab = Se abrirá una pestaña nueva. Cuando haya iniciado sesión allí, vuelva a esta.
    .signed-in = Ha vuelto a iniciar sesión.
    .file = Elija de nuevo su archivo
    .button = Enviarlo ahora
    .leave = Volver sin enviarlo

not-found = Solicitud no encontrada
    .why = Puede que el enlace esté incompleto o que la solicitud sea de otra persona.

applications = Sus solicitudes
    .none = Aún no tiene solicitudes.

application = { $permit }, { $place }
    .reference = Solicitud { $reference }
    .detail = La oficina ha escrito:
    .respond-by = Envíe lo que se le pide a más tardar el { $date }.
    .appeal-by = Puede presentar un recurso hasta el { $date }.
    .seen = La oficina ha registrado que usted ha visto esta decisión.
    .appeal = Cómo recurrir
    .held-until = El lugar queda reservado para usted hasta el { $date }. Si para entonces no ha pagado las tasas, la solicitud caduca.
    .decision-by = La decisión está prevista a más tardar el { $date }.
    .permit = Descargar el permiso (PDF)
    .appeal-over = El plazo para recurrir terminó el { $date }.

notify = Reciba avisos sobre esta solicitud
    .why = La decisión puede tardar días. Puede recibir un correo o una notificación en este dispositivo, y así no tendrá que consultar una y otra vez.
    .privacy = En la página siguiente dará su dirección al servicio de notificaciones. La oficina de permisos no la ve.
    .button = Continuar
    .back = Ver su solicitud

event = Su evento
    .place = Lugar
    .starts = Inicio
    .ends = Fin
    .attendees = Personas previstas
    .setup = Días de montaje
    .takedown = Días de desmontaje
    .area = Superficie
    .dates = Fechas
    .claims = Se alega

documents = Documentos
    .filed = Recibido
    .missing = Aún falta
    .none = No recibido
    .download = Descargar el { $format }
    .read = Leer el texto
    .replaced = sustituido
    .added = página añadida
    .answers = Respuestas a la oficina

upload = Enviar sus documentos
    .formats = El archivo debe ser un PDF, PNG o JPEG de { $megabytes } MB como máximo. Envíelos de uno en uno.
    .text = O escríbalo aquí
    .note = Nota sobre el archivo (opcional)
    .button = Subir
    .too-large = El archivo no puede superar los { $megabytes } MB
    .too-long = El texto es demasiado largo. Acórtelo o envíelo en PDF
    .wrong-format = El archivo debe ser un PDF, PNG o JPEG
    .nothing = Elija un archivo
    .refused = No se ha podido añadir a su solicitud. Contacte con la oficina de permisos
    .rejected = Su asistente de IA no aceptó lo que presentó para «{ $title }». Dijo:
    .insist = Enviarlo a la oficina de todos modos
    .empty = Ese archivo está vacío. Elija uno con contenido
    .busy = Se están enviando demasiados archivos a la vez y este no se ha guardado. Espere a los demás y envíelo de nuevo
    .change = Sustituir un documento o añadir una página
    .add = Añadirle una página
    .replace = Sustituirlo entero
    .also-needed = También se necesita

not-stored = Esto no se ha añadido a su solicitud
    .why = Su solicitud ha avanzado desde que abrió esa página y ahora no admite documentos. Su estado es: { $stage }. Si la oficina necesita lo que envió, póngase en contacto con ella.

send-on = Último paso: enviarla
    .question = Responder a la oficina
    .why = Su solicitud solo avanza cuando usted indica que está completa. Hasta entonces puede sustituir un documento o añadirle una página.
    .answer = Su respuesta
    .note = Una nota para la oficina (opcional)
    .button = Está completa: enviarla
    .changed = Su solicitud cambió mientras esta página estaba abierta y no se ha enviado. Revísela y envíela de nuevo
    .incomplete = Envíe antes los documentos que faltan
    .unanswered = Escriba su respuesta o envíe un documento

screening = La revisión previa la hace el asistente de IA de quien solicita. Tómela solo como orientación.
    .passed = Superó la revisión previa:
    .rejected = Rechazado en la revisión previa:
    .overruled = Rechazado en la revisión previa y enviado de todos modos:
    .unscreened = Sin revisión previa

fees = Tasas
    .total = Total
    .paid = Pagado
    .agree = Aceptar el pago de { $total }
    .due = Pendiente de pago
    .missing = Faltan { $amount }: la oficina contó ese importe como pagado, pero no lo tiene. Póngase en contacto con la oficina.
    .changed = La oficina ha cambiado las tasas. Revíselas abajo y acéptelas para continuar.
    .see = Ir a las tasas
    .kept = No reembolsable
    .terms = De las tasas reembolsables se devuelve el { $denied } % si se deniega la solicitud, el { $withdrawn } % si se retira antes de la decisión y el { $late } % si se retira tras la aprobación.
    .sandbox = Entorno de pruebas: no se mueve dinero real
    .refundable = Reembolsable
    .deposit = Fianza
    .deposit-held = Fianza depositada
    .deposit-terms = El total incluye una fianza de { $amount }. Se devuelve tras el evento, descontando los posibles daños.
    .not-agreed = Las tasas cambiaron mientras la página estaba abierta, así que no ha aceptado nada. Revíselas de nuevo
    .follow-the-change = Las tasas corresponden al nuevo plan. Revíselas abajo y acéptelas para continuar.

pay = Pagar { $due }
    .by-sandbox = Pagar { $due } en el entorno de pruebas
    .by-stripe = Pagar { $due } en línea
    .elsewhere = Pagará en una página de Stripe, nuestro proveedor de pagos, y después volverá aquí.
    .by-transfer = Pagar por transferencia
    .transfer-is-real = La transferencia no forma parte del entorno de pruebas: mueve dinero real.
    .holder = Titular de la cuenta
    .reference = Concepto
    .takes-days = Su solicitud seguirá adelante cuando la oficina reciba el dinero, lo que puede tardar unos días.
    .unknown = Aún esperamos la respuesta del proveedor de pagos. Inténtelo de nuevo en unos minutos: no se le cobrará dos veces.
    .failed = No se ha podido iniciar el pago y no se ha cobrado nada. Inténtelo más tarde o contacte con la oficina de permisos.
    .received = Hemos recibido su pago
    .changed = El importe pendiente ha cambiado. No se ha cobrado nada. Compruebe el importe antes de pagar.

money = Pagos y reembolsos
    .payment-succeeded = { $amount } pagados
    .payment-declined = { $amount } rechazados: no se cobró nada
    .payment-unresolved = { $amount } iniciados, aún sin confirmar
    .refund-unresolved = Se están reembolsando { $amount }
    .refund-succeeded = { $amount } reembolsados
    .refund-owed = La oficina debe reembolsar { $amount }
    .refund-repaid = { $amount } reembolsados por la oficina
    .by-sandbox = entorno de pruebas, sin dinero real
    .by-stripe = en línea
    .by-transfer = transferencia
    .mark-repaid = He devuelto { $amount }
    .payment-reversed = { $amount } registrado y después anulado
    .refund-held = La oficina está comprobando una devolución de { $amount }
    .refund-settled = { $amount } saldado por otra vía
    .refund-cancelled = Una devolución de { $amount } se ha compensado o anulado: no la envíe
    .no-longer-owed = Esa devolución ha cambiado o ya no se debe. No se ha guardado nada. Si ya la ha enviado, confírmelo en la lista de abajo.
    .sent-already = ¿Ya la ha enviado?
    .sent-already-hint = Continúe solo si el dinero ha salido del banco. Entonces faltará en esta solicitud: volverá a deberse o figurará como importe que falta.
    .by-cash = en efectivo

withdraw = Retirar esta solicitud
    .final = Esto no se puede deshacer.
    .refund = Se le devolverán { $refund } de los { $paid } que ha pagado.
    .keep = Mantener su solicitud
    .changed = Su solicitud cambió mientras la página estaba abierta y no se ha retirado. Compruebe cómo está ahora

stage-ChecklistIssued = Faltan documentos
    .next = Envíe los documentos que faltan, aquí o mediante su asistente de IA.

stage-MoreInfo = Falta información
    .next = Envíela aquí o mediante su asistente de IA. Después, su solicitud se revisará de nuevo.

stage-FeesAssessed = Tasas por aceptar
    .next = Sus documentos están completos. Revise las tasas indicadas abajo y acéptelas para continuar.

stage-AwaitingPayment = Pago pendiente
    .next = Ha aceptado las tasas. Su solicitud se revisará cuando estén pagadas.

stage-Confirming = Se está confirmando su pago
    .next = No vuelva a pagar. Puede tardar unos minutos, o unos días si es un adeudo directo.

stage-UnderReview = Pendiente de decisión
    .next = El personal de la oficina revisará su solicitud. No tiene que hacer nada.
    .past = La fecha ha pasado sin resolución, así que ya no puede concederse el permiso. Puede retirar la solicitud o esperar a que la oficina la cierre.

stage-Approved = Aprobada
    .next = Puede usar el terreno en el horario indicado abajo. Lleve consigo el permiso el día del evento.
    .past = Su solicitud fue aprobada. El evento ha terminado y el permiso ha finalizado.

stage-Denied = Denegada
    .next = No puede celebrar el evento. Si tiene preguntas, póngase en contacto con la oficina e indique su referencia.

stage-Withdrawn = Retirada
    .next = Esta solicitud está cerrada. Puede presentar una nueva.

stage-Expired = Caducada
    .next = El plazo para completar esta solicitud ha vencido y el lugar ya no está reservado. Presente una nueva o pida a la oficina de permisos que la reabra.
    .past = El plazo para completar esta solicitud terminó y su fecha ya ha llegado. Para otra fecha, presente una nueva.

stage-Revoked = Permiso revocado
    .next = El permiso ya no es válido y no puede celebrar el evento. Si tiene dudas, contacte con la oficina de permisos e indique su referencia.

cancelled = Cancelada por el ayuntamiento
    .next = El ayuntamiento no puede cederle este lugar en esa fecha, así que no puede celebrar allí el evento. Se le devuelve todo lo que ha pagado. Puede solicitar otro lugar u otra fecha.

closed = El ayuntamiento ha cerrado este lugar desde el { $from } hasta el { $until }.
    .tag = El lugar está cerrado
    .citizen = No pague nada ahora. Espere noticias de la oficina o retire la solicitud. Si su reserva termina, se le devuelve todo lo pagado.
    .clerk = Esta reserva cae en ese periodo. No se pide dinero por ella y, si termina, se devuelve todo lo pagado.
    .despite = Aprobarla aunque el lugar esté cerrado
    .past = Si no pudo usar el lugar, pida a la oficina de permisos que le devuelva su dinero.
    .dates = El ayuntamiento ha cerrado este lugar en estas fechas:
    .dates-citizen = Sus demás fechas se mantienen. Si la oficina anula estas, se le devuelven sus tasas.
    .dates-clerk = Anúlelas en «Conflictos»: solo se devuelven estas fechas.

desk = Bandeja
    .none = Aún no hay solicitudes.
    .navigation = Gestión
    .no-match = Ninguna solicitud coincide.
    .search = Buscar
    .search-by = Referencia, nombre o lugar
    .permit-type = Tipo de permiso
    .any = Todos
    .only-overdue = Solo fuera de plazo
    .overdue = Fuera de plazo
    .due = Plazo: { $date }
    .owed = Reembolsos por enviar
    .first-page = Primera página
    .next-page = Página siguiente

workload =
    .to_decide = Por decidir
    .overdue = Decisiones fuera de plazo
    .unseen = Decisiones aún no vistas

turn =
    .clerk = Pendientes de decisión
    .citizen = A la espera de quien solicita
    .nobody = Cerradas, de más reciente a más antigua

unseen = Decisiones no vistas
    .why = Una decisión permanece aquí hasta que quien solicita la haya visto o usted haya enviado la carta.
    .notice = Aviso
    .none = Todas las decisiones se han visto o se han enviado por carta.

letter = Carta de { $reference }
    .open = Imprimir una carta
    .how = Imprima esta página desde el menú del navegador. Solo se imprime la carta, lista para un sobre con ventana.
    .no-address = La solicitud no indica una dirección postal: escríbala en las líneas.
    .posted = He enviado esta carta
    .enclose = Permiso para adjuntar (PDF)
    .back = Volver a la solicitud
    .greeting = Estimado/a solicitante:
    .Approved = Su solicitud ha sido aprobada. Lleve consigo el permiso el día del evento.
    .Denied = Su solicitud ha sido denegada. No puede celebrar el evento.
    .Revoked = Su permiso ha sido revocado. Ya no puede celebrar el evento.
    .MoreInfo = Necesitamos más información antes de poder decidir.
    .FeesAssessed = Las tasas de su solicitud han cambiado. El trámite continuará cuando las haya aceptado y pagado.
    .conditions = Condiciones
    .reasons = Motivos
    .online = Puede consultar su solicitud en:
    .closing = Atentamente,
    .too-long = La dirección no cabe en la ventana del sobre. Escríbala en el sobre.
    .Reopened = La oficina ha reabierto su solicitud.
    .Reopened-ChecklistIssued = Continuará cuando haya enviado sus documentos.
    .Reopened-FeesAssessed = Continuará cuando haya aceptado y pagado las tasas siguientes.
    .Reopened-UnderReview = Se resolverá de nuevo. No tiene que hacer nada.
    .refund = En total, se le devuelven { $refund } de los { $paid } que ha pagado.

parcels = Lugares
    .why = Busque un lugar para ver su calendario o cerrarlo durante un periodo.
    .name = Nombre, dirección o barrio
    .none = Ningún lugar coincide.
    .more = Puede haber más. Escriba una parte mayor del nombre.

parcel = Calendario
    .open = Calendario de { $place }
    .outline = Contorno de { $place }, con el norte arriba
    .no-outline = El registro no tiene el contorno de este lugar.
    .held = Reservado
    .closed = Cerrado
    .earlier = Meses anteriores
    .later = Meses siguientes
    .bookings = Reservas y cierres
    .free = No hay reservas ni cierres previstos.
    .shared = En { $place }, que comparte terreno con este lugar
    .usable = { $area } utilizables

closure = Cerrar durante un periodo
    .hint = Nadie puede reservar el lugar mientras esté cerrado, ni otro que comparta su terreno. Después podrá cancelar las reservas ya hechas. Sin horas, ambos días se cierran enteros.
    .from = Desde
    .until = Hasta
    .time = Hora (opcional)
    .reason = Motivo
    .button = Cerrar el lugar
    .wrong = El lugar no se ha cerrado. Revise las fechas y el motivo
    .lift = Anular el cierre
    .clash = Coincide con un cierre
    .clashes = Algunas reservas coinciden con un cierre. Siguen vigentes hasta que las cancele, con reembolso íntegro.

export = Exportar
    .why = Descargue una tabla para su hoja de cálculo. Deje las fechas vacías para obtenerlo todo.
    .decimal = Importes como
    .cases = Solicitudes (CSV)
    .payments = Pagos (CSV)
    .fees = Conceptos de tasas (CSV)

desk-case =
    .status = Estado
    .citizen = Solicitante
    .decision = Decisión
    .APPROVED = Aprobar
    .DENIED = Denegar
    .MORE_INFO = Pedir más información
    .needs = Documentos que hay que enviar
    .detail = Motivos o condiciones
    .detail-hint = La persona solicitante leerá este texto.
    .button = Enviar la decisión
    .needs-reason = Indique sus motivos
    .event = El evento
    .respond-by = Último día para responder
    .respond-by-hint = Déjelo vacío para dar el plazo habitual.
    .appeal-by = Se puede recurrir hasta el { $date }.
    .wrong = La decisión no se ha guardado. Revise los datos
    .refused = Eso no se puede hacer ahora. No se ha guardado nada.
    .stale = Esta solicitud ha cambiado mientras usted trabajaba en ella. No se ha guardado nada de lo suyo.
    .meanwhile = Lo que ha ocurrido entretanto
    .you-wrote = Lo que usted escribió
    .deny-now = Denegarla ahora
    .not-decided = Esa resolución no puede tomarse ahora. La suya no se ha guardado.
    .decide-now = Resolver el cambio ahora
    .on-the-change = Resolución sobre el cambio

statement =
    .holder = Titular del permiso
    .purpose = Finalidad
    .postal_address = Dirección postal

revoke = Revocar el permiso
    .hint = El permiso deja de ser válido de inmediato y el lugar queda libre. Se puede recurrir.

cancel = Cancelar en nombre del ayuntamiento
    .hint = Para cuando el ayuntamiento no puede ceder el lugar. La reserva termina y se devuelve todo lo pagado, incluso las tasas no reembolsables.

reopen = Reabrir la solicitud
    .hint = Vuelve a reservar el lugar, salvo que se haya ocupado entretanto.

deposit = Devolver la fianza
    .hint = Deje ambos campos vacíos para devolverla entera. Si retiene una parte, indique el motivo.
    .kept = Importe que se retiene
    .wrong = No retenga más que la fianza e indique el motivo si retiene algo

reassess = Recalcular las tasas
    .hint = Solo se cobra o se devuelve la diferencia, y quien solicita debe aceptar antes de pagar más. Vacíe una línea para quitarla.
    .line = Línea { $number }
    .description = Descripción
    .reason = El motivo, que leerá quien solicita
    .wrong = Cambie al menos una línea, dé a cada una una descripción y un importe como 12,50, e indique el motivo
    .too-late = Las tasas de esta solicitud no se pueden cambiar ahora. No se ha guardado nada.
    .kind = Tipo
    .replaced = Usted escribió { $amount } para «{ $line }». Otra persona ha cambiado esa línea, y el formulario tiene ahora su cambio.

transfer = Registrar una transferencia
    .hint = Si no coincide con lo pendiente, se le preguntará antes. Si una línea paga varias solicitudes, registre la parte de cada una.
    .amount = Importe
    .statement = Fecha y número en el extracto bancario
    .wrong = Indique un importe como 12,50 y su línea en el extracto
    .refused = No se ha guardado nada. O esa línea del extracto ya está registrada, o las tasas aún no se han aceptado
    .value-date = Fecha valor, si no es hoy

told =
    .seen = Visto por la persona solicitante
    .sent = Enviado, aún no visto
    .unreachable = No se pudo contactar: envíe una carta
    .nobody = Ningún aviso enviado
    .posted = Carta enviada

actor =
    .clerk = por { $name }
    .citizen = por quien solicita
    .office = automáticamente
    .provider = comunicado por { $name }
    .watcher = comunicado por { $name }

history = Historial
    .opened = Solicitud iniciada
    .documents_filed = Documentos recibidos
    .paid = Pago recibido
    .decided-APPROVED = Aprobada
    .decided-DENIED = Denegada
    .decided-MORE_INFO = Se ha pedido más información
    .receipt-sent = Aviso enviado
    .receipt-seen = Aviso visto
    .receipt-unreachable = No se pudo contactar con la persona solicitante
    .fees_agreed-elicitation = Tasas aceptadas mediante el asistente de IA
    .fees_agreed-recovered = Tasas aceptadas, como demuestra el pago
    .fees_agreed-page = Tasas aceptadas en este sitio
    .reassessed = Tasas recalculadas
    .repaid = Reembolso enviado
    .withdrawn = Solicitud retirada
    .revoked = Permiso revocado
    .cancelled = Cancelada por el ayuntamiento
    .reopened = Solicitud reabierta
    .lapsed = Plazo vencido
    .deposit_returned = Fianza liquidada
    .kept = se retienen { $amount }
    .erased = Documentos y datos personales borrados
    .letter_posted = Carta enviada
    .sent_on = Enviada como completa
    .answered = Respuesta recibida
    .refund_failed = La devolución fue rechazada
    .reversed = Asiento anulado
    .settled = Discrepancia resuelta
    .place_closed = El ayuntamiento cerró el lugar
    .closure_lifted = El lugar vuelve a estar abierto
    .offset = Devolución compensada con las tasas
    .claimed = Asumida con el código del resguardo
    .fees_agreed-counter = Tasas aceptadas en la ventanilla
    .on-behalf = { $by }, en nombre de la persona solicitante
    .on-your-behalf = por el personal, en su nombre
    .plan_changed = Plan modificado
    .new_plan_asked = Cambio solicitado
    .new_plan_withdrawn = Cambio retirado
    .dates_cancelled = Fechas anuladas por el ayuntamiento
    .claim_struck = Alegación anulada

clashes = Conflictos
    .double = El mismo terreno a la misma hora
    .why = Estos lugares comparten terreno, así que solo puede mantenerse una reserva de cada par. La solicitud más antigua aparece primero.
    .keep = Mantener { $reference } y cancelar la otra
    .more = Aparecerán más pares a medida que resuelva estos.
    .closed = Reservas durante un cierre
    .cancel = Elegir las reservas que se cancelan
    .none = No hay reservas en conflicto.
    .with = { $reference } ocupa el mismo terreno al mismo tiempo, en { $place }.
    .despite = Aprobarla aunque el terreno esté ocupado

cancelling = Cancelar reservas
    .closed = { $place } está cerrado desde { $start } hasta { $end }. Estas reservas ocupan su terreno en ese periodo.
    .stays = { $reference } conserva { $place } desde { $start } hasta { $end }. Estas reservas ocupan su terreno en ese periodo.
    .which = Reservas que se cancelan
    .refund = Reembolso: { $amount }
    .reason = Motivo para los solicitantes
    .hint = Cada solicitante recibe un aviso con este motivo y la devolución indicada.
    .button = Cancelar y reembolsar
    .changed = Las reservas o sus reembolsos han cambiado, así que no se ha cancelado nada. Revíselos y envíe de nuevo el formulario.
    .wrong = No se ha cancelado nada.
    .done = Las reservas se han anulado y devuelto, con este motivo:
    .none = No queda ninguna reserva por cancelar.
    .gone = Ese cierre o esa reserva ya no está vigente, así que no hay nada que cancelar.
    .back = Todos los conflictos
    .only = Solo estas fechas: { $dates }
    .only-change = Solo el cambio solicitado

reverse = ¿Registrado por error?
    .hint = Se añade un asiento de anulación con su nombre. No se mueve dinero.
    .button = Anular { $amount }

doubt = ¿Registrar una transferencia de { $amount }?
    .not-yet = Aún no se ha registrado nada
    .changed = Esta solicitud ha cambiado mientras trabajaba en ella.
    .shared = Esa línea del extracto ya paga { $amount } de { $reference }. Continúe solo si cubre ambas.
    .twin = Ya hay registrada una transferencia del mismo importe. Compruebe que esta es otra.
    .ended = Esta solicitud ha terminado, así que habría que devolver { $amount }. Si la reabre antes, ese importe paga las tasas.
    .closed = El lugar está cerrado y las tasas no se han aceptado, así que habría que devolver { $amount }.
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
    .shortfall = Faltan { $amount } desde que se anuló o se devolvió un pago. Registre la transferencia correcta o dé de baja el importe
    .refund_without_payment = Se devolvieron { $amount } que ningún pago cubre. Se descontarán de la próxima transferencia
    .pretend_payment = Se pagaron { $amount } con dinero ficticio. Anule ese pago para pedir dinero real

## Changes of plan, claims and retired places

change = Cambiar el plan
    .why = La referencia y los documentos se mantienen, y solo se cobra o se devuelve la diferencia. Verá el precio antes de que cambie nada.
    .when = Cuándo
    .where = Dónde y de qué tamaño
    .occasion = Fecha que se cambia
    .occasion-hint = Rellene abajo solo lo que cambia.
    .all = Todas las fechas futuras: nuevo horario
    .new-day = Nuevo día
    .last-day = Último día, si es otro
    .leave-out = Renunciar a algunas fechas
    .area = Superficie en m²
    .place = Otro lugar
    .place-hint = Escriba su nombre o dirección. Déjelo vacío para seguir en { $place }.
    .choose = Elija el lugar
    .check = Revise el cambio
    .more = Quedarán { $amount } por pagar.
    .refund = Se devolverán { $amount }.
    .same = No hay nada más que pagar.
    .needs-a-clerk = La oficina debe aprobar el cambio. Hasta entonces su permiso sigue igual.
    .ask = Solicitar este cambio
    .make = Hacer este cambio

amendment =
    .open = Se ha solicitado un cambio
    .tag = Cambio
    .made = El plan ha cambiado
    .denied = Este cambio se ha denegado
    .lapsed = Este cambio ha caducado y no se ha hecho
    .withdrawn = Este cambio se ha retirado
    .dates_cancelled = El ayuntamiento ha anulado algunas fechas
    .stands = El permiso sigue igual hasta que el cambio esté aprobado y pagado.
    .approved = La oficina ha aprobado el cambio. El permiso sigue igual hasta que el cambio esté completo y pagado.
    .lapses = El cambio caduca como muy tarde el { $date }.
    .held-until = Si no está completo y pagado antes del { $date }, el cambio caduca. El permiso se mantiene.
    .AwaitingPayment = Ha aceptado las tasas. El cambio sigue adelante cuando estén pagadas.
    .UnderReview = La oficina revisará el cambio. No tiene que hacer nada.
    .take-back = Retirar el cambio
    .see-the-permit = El permiso indica el lugar y los horarios vigentes.

strike = Anular una alegación
    .hint = Las tasas se calculan sin ella, y la persona debe aceptarlas antes de pagar más.

retire = Dar de baja este lugar
    .hint = Ya no se podrá encontrar ni reservar. Sus reservas se mantienen.
    .done = Este lugar está dado de baja y no admite nuevas reservas.
    .undo = Volver a ofrecer este lugar
    .tag = De baja
