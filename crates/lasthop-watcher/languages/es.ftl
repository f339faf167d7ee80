# Model-written translation of en.ftl.

language-name = Español

date-and-time = { $date }, { $time }

notice =
    .subject = Novedad: { $event }
    .heading = Novedad: { $event }
    .summary = Ha ocurrido algo sobre lo que pidió recibir avisos.
    .next-heading = Qué hacer ahora
    .link = Ver los detalles
    .push = Ha ocurrido algo sobre lo que pidió recibir avisos.
    .reminder = Recordatorio: { $text }
    .labelled = { $label }: { $text }
    .seen = Continuar para confirmar la lectura
    .footer = { $sender } le envía este mensaje porque usted pidió recibir avisos sobre este asunto.
    .manage = Cambiar cómo le avisamos
    .unsubscribe = Dejar de recibir estos correos
    .watch = { $event } ({ $source-name })
    .unnamed-watch = { $source-name }
    .answer = Responder

new-value =
    .subject = { $watched-field } es ahora { $watched-value } ({ $source-name })
    .heading = { $watched-field } es ahora { $watched-value } ({ $source-name }){ $watched-before }

change =
    .subject = { $watched-difference } ({ $source-name })
    .heading = { $watched-difference } ({ $source-name })
    .summary = Nos pidió seguir { $watched-call } en { $source-name }.
    .push = { $watched-changes }

labelled =
    .subject = { $watched-difference }
    .heading = { $watched-difference }

several =
    .subject = { $update-count } novedades: { $event } ({ $source-name })
    .heading = { $update-count } novedades: { $event } ({ $source-name })
    .summary = Estas novedades se envían juntas, empezando por la más antigua.

digest =
    .subject = Resumen: { $watched-difference }
    .heading = Resumen: { $watched-difference }
    .summary = Este es el resumen que pidió.
    .push = { $watched-changes }

changed =
    .added = se añadió { $what }
    .removed = se quitó { $what }
    .some-removed = elementos quitados: { $what }
    .now = ahora { $new }
    .is-now = { $name } es ahora { $new }
    .was = , antes { $old }
    .gone = { $name } ya no está
    .differs = { $name } ha cambiado
    .says = ahora dice: { $what }
    .lacks = no dice { $what }
    .answers = { $what } ya está disponible
    .fails = ahora da un error: { $what }
    .unchanged = sin cambios desde hace { $what }
    .more = { $text }; y { $count } más
    .left-out = Se omiten por falta de espacio: { $count } más.
    .nothing = (nada)
    .braked = Ha habido muchas novedades sobre este asunto, así que los mensajes llegan con menos frecuencia, al menos una vez por hora. Cada uno incluye todo lo ocurrido desde el anterior.
    .restless = Lo que no deja de cambiar: { $what }. Si no le importa, pida que se ignore.
    .by-assistant = Las palabras entre “ ” las escribió su asistente, no nosotros.

task =
    .summary = Usted pidió recibir avisos sobre esta tarea.
    .push = Usted pidió recibir avisos sobre esta tarea.
    .watch = Una tarea en { $source-name }

task-completed =
    .subject = Su tarea ha terminado ({ $source-name })
    .heading = Su tarea ha terminado ({ $source-name })

task-failed =
    .subject = Su tarea ha fallado ({ $source-name })
    .heading = Su tarea ha fallado ({ $source-name })

task-cancelled =
    .subject = Su tarea se ha cancelado ({ $source-name })
    .heading = Su tarea se ha cancelado ({ $source-name })

task-needs-input =
    .subject = Su tarea necesita su respuesta ({ $source-name })
    .heading = Su tarea necesita su respuesta ({ $source-name })
    .next = Abra su asistente y responda allí. La tarea espera hasta entonces.

watch-refused =
    .subject = No podemos seguir este asunto por usted: { $watch }
    .heading = No podemos seguir este asunto por usted: { $watch }
    .summary = El servicio ya no lo ofrece o no nos deja verlo. Mientras siga así, no recibirá novedades nuestras al respecto.
    .next = Consulte directamente el servicio. Seguiremos intentándolo durante 90 días y volveremos a avisarle si funciona de nuevo.
    .push = Consulte directamente el servicio.

watch-unreachable =
    .subject = No podemos seguir este asunto por usted: { $watch }
    .heading = No podemos seguir este asunto por usted: { $watch }
    .summary = No obtenemos respuesta del servicio. Mientras siga así, no recibirá novedades nuestras al respecto.
    .next = Consulte directamente el servicio. Seguiremos intentándolo durante 90 días y volveremos a avisarle si funciona de nuevo.
    .push = Consulte directamente el servicio.

watch-signed-out =
    .subject = Inicie sesión en { $sign_in_to } para que sigan sus avisos
    .heading = Inicie sesión en { $sign_in_to }
    .summary = No podemos consultar { $sign_in_to } por usted hasta que inicie sesión. Mientras tanto no tendrá noticias de allí. Después, sus seguimientos continúan donde estaban.
    .link = Iniciar sesión
    .push = Hasta entonces no tendrá noticias de allí.

code-message =
    .subject = { $code } es su código para iniciar sesión en { $sign_in_to }
    .heading = Su código es { $code }
    .summary = Escríbalo en la página que lo pidió, antes de 15 minutos. No se lo dé a nadie, ni siquiera a su asistente.
    .push = Escríbalo en la página que lo pidió. No se lo dé a nadie.
    .footer = Si no lo ha pedido, ignore este mensaje.

watch-gap =
    .subject = Puede que se haya perdido una novedad: { $watch }
    .heading = Puede que se haya perdido una novedad: { $watch }
    .summary = Es posible que no hayamos recibido algunas novedades del servicio, y este no puede volver a enviarlas. Seguimos atentos.
    .next = Consulte en el servicio si ha ocurrido algo.
    .push = Consulte en el servicio si ha ocurrido algo.

direct =
    .subject = { $title }
    .heading = { $title }
    .summary = { $body }
    .push = { $body }

bare =
    .summary = Un mensaje de { $sender }.
    .push = Un mensaje de { $sender }.

assistant = Su asistente
    .summary = Su asistente le ha enviado esto.
    .push = Su asistente le ha enviado esto.
    .link = Abrir el enlace que dio su asistente
    .footer = { $sender } transmite esto de parte de su asistente y no lo ha comprobado.

question =
    .summary = Se necesita su respuesta.
    .push = Se necesita su respuesta.

task-question =
    .summary = { $question }
    .push = { $question }
    .next = Elija una respuesta y la transmitiremos. La tarea espera hasta entonces.

number-code =
    .heading = Su código es { $code }
    .push = Confirma este número. Si no lo ha pedido, ignórelo.

confirmation =
    .subject = Confirme su dirección de correo
    .heading = Confirme su dirección de correo
    .summary = Alguien ha pedido que { $sender } envíe avisos a esta dirección. No enviaremos nada más hasta que usted la confirme.
    .link = Confirmar su dirección
    .footer = Si no ha sido usted, no tiene que hacer nada.

test-message =
    .subject = Mensaje de prueba de { $sender }
    .heading = Esto es una prueba
    .summary = Recibirá los avisos aquí.
    .push = Recibirá los avisos aquí.
    .footer = Usted pidió este mensaje en su página de ajustes.

approval =
    .subject = Apruebe un nuevo medio de aviso
    .heading = Apruebe un nuevo medio de aviso
    .summary = Alguien quiere que sus avisos de { $sender } lleguen también aquí: { $contact }. No se enviará nada allí si usted no lo aprueba.
    .link = Aprobarlo o rechazarlo
    .push = ¿Ha sido usted? Abra para aprobar o rechazar: { $contact }
    .footer = Si no ha sido usted, recházelo.

addition =
    .subject = Se ha añadido un nuevo medio de aviso
    .heading = Se ha añadido un nuevo medio de aviso
    .summary = Se ha añadido a los medios por los que { $sender } le avisa: { $contact }.
    .link = Revisar sus ajustes
    .push = Si no ha sido usted, abra y quítelo: { $contact }
    .footer = Si no ha sido usted, quítelo en sus ajustes.

farewell =
    .subject = Ya no le avisaremos aquí
    .heading = Ya no le avisaremos aquí
    .summary = Alguien que había iniciado sesión como usted ha quitado esta dirección de los medios por los que { $sender } le avisa.
    .next = Si no ha sido usted, suscríbase de nuevo donde lo hizo la primera vez y empiece de cero. Después, avise a { $sender }.
    .push = Se ha quitado este dispositivo. Si no ha sido usted, suscríbase de nuevo y empiece de cero.
    .footer = Este es nuestro último mensaje a esta dirección.

permit =
    .subject = Novedades de su solicitud de permiso
    .heading = Novedades de su solicitud de permiso
    .summary = La oficina de permisos ha actualizado su solicitud.
    .link = Ver su solicitud
    .footer = { $sender } le envía este mensaje porque usted pidió recibir avisos sobre esta solicitud.
    .push = La oficina de permisos ha actualizado su solicitud.
    .watch = Solicitud de permiso { $reference }
    .unnamed-watch = Su solicitud de permiso
    .field-detail = La oficina ha escrito
    .field-needs_titles = Qué debe enviar
    .field-needs = Qué debe enviar
    .field-respond_by = Envíelo a más tardar el
    .field-pay_by = Pague a más tardar el
    .field-appeal = Cómo presentar un recurso
    .field-appeal_by = Puede presentar un recurso hasta el
    .field-reference = Referencia
    .field-permit = Permiso
    .field-place = Lugar
    .field-starts_at = Inicio
    .field-ends_at = Fin
    .field-dates = Fechas
    .field-what_changes = El cambio
    .field-change_reason = La oficina ha escrito
    .field-due = Queda por pagar

permit-approved =
    .subject = Aprobada: su solicitud de permiso { $reference }
    .heading = Su permiso está aprobado
    .summary = La oficina de permisos ha aprobado su solicitud: { $permit }, { $place }.
    .next = Puede usar el terreno en el horario indicado abajo, con las condiciones que haya fijado la oficina. Lleve consigo su referencia el día del evento.
    .push = La solicitud { $reference } ha sido aprobada.

permit-denied =
    .subject = Denegada: su solicitud de permiso { $reference }
    .heading = Su solicitud ha sido denegada
    .summary = La oficina de permisos ha denegado su solicitud: { $permit }, { $place }.
    .next = No puede celebrar el evento. Para presentar un recurso, contacte con la oficina de permisos e indique su referencia.
    .push = La solicitud { $reference } ha sido denegada. Ábrala para ver por qué y cómo presentar un recurso.

permit-more-info =
    .subject = Falta información: su solicitud de permiso { $reference }
    .heading = La oficina de permisos necesita más información
    .summary = La oficina necesita más información para decidir sobre su solicitud: { $permit }, { $place }.
    .next = Envíe lo que pide la oficina, en la página de su solicitud o mediante su asistente de IA. Después, su solicitud se revisará de nuevo.
    .push = No se puede decidir sobre la solicitud { $reference } hasta que usted responda.

permit-fees =
    .subject = Tasas por aceptar: su solicitud de permiso { $reference }
    .heading = Sus tasas han cambiado
    .summary = La oficina de permisos ha calculado nuevas tasas para su solicitud: { $permit }, { $place }.
    .next = Revise las tasas y acéptelas. Su solicitud no puede avanzar hasta que estén pagadas.
    .push = La solicitud { $reference } tiene nuevas tasas por aceptar.

permit-revoked =
    .subject = Revocado: su permiso { $reference } ya no es válido
    .heading = Su permiso ha sido revocado
    .summary = La oficina de permisos ha revocado su permiso: { $permit }, { $place }.
    .next = Ya no puede celebrar el evento. Contacte con la oficina de permisos e indique su referencia.
    .push = El permiso { $reference } ha sido revocado. Ábralo para ver por qué.

permit-cancelled =
    .subject = Cancelada por el ayuntamiento: su reserva { $reference }
    .heading = El ayuntamiento ha cancelado su reserva
    .summary = El ayuntamiento no puede cederle este lugar en esa fecha: { $permit } en { $place }.
    .next = No puede celebrar allí el evento. Se le devuelve todo lo que ha pagado. Puede solicitar otro lugar u otra fecha.
    .push = La reserva { $reference } se ha cancelado y se le devuelve su dinero.

permit-withdrawn =
    .subject = Retirada: su solicitud de permiso { $reference }
    .heading = Su solicitud ha sido retirada
    .summary = Esta solicitud ha sido retirada: { $permit }, { $place }.
    .next = No tiene que hacer nada. Puede presentar una nueva solicitud en cualquier momento.
    .push = La solicitud { $reference } ha sido retirada.

permit-expired =
    .subject = Caducada: su solicitud de permiso { $reference }
    .heading = Su solicitud ha caducado
    .summary = Esta solicitud no se completó a tiempo: { $permit }, { $place }.
    .next = Si aún quiere celebrar el evento, pida a su asistente de IA que presente una nueva solicitud.
    .push = La solicitud { $reference } ha caducado.

permit-reopened =
    .subject = Reabierta: su solicitud de permiso { $reference }
    .heading = Su solicitud vuelve a estar abierta
    .summary = La oficina de permisos ha reabierto esta solicitud: { $permit } en { $place }.
    .next = Abra su solicitud para ver si la oficina necesita documentos o tasas.
    .push = La solicitud { $reference } vuelve a estar abierta.

permit-closure-lifted =
    .subject = El lugar vuelve a estar abierto: su solicitud { $reference }
    .heading = Su solicitud puede continuar
    .summary = El ayuntamiento ya no cierra el lugar en esas fechas: { $permit } en { $place }.
    .next = Abra su solicitud y complétela para conservar el lugar.
    .push = La solicitud { $reference } puede continuar.

permit-change-made =
    .subject = Modificada: su solicitud { $reference }
    .heading = Su solicitud ha cambiado
    .summary = Esta solicitud tiene ahora un nuevo plan: { $permit } en { $place }.
    .next = Abra su solicitud para ver si la oficina necesita documentos o tasas.
    .push = La solicitud { $reference } tiene un nuevo plan.

permit-change-asked =
    .subject = Cambio recibido: su permiso { $reference }
    .heading = La oficina resolverá su cambio
    .summary = Se ha solicitado un cambio de este permiso: { $permit } en { $place }.
    .next = No tiene que hacer nada. Hasta que tenga noticias de la oficina, su permiso sigue igual.
    .push = El cambio del permiso { $reference } está pendiente de resolución.

permit-change-waits =
    .subject = Su cambio le necesita: permiso { $reference }
    .heading = Su cambio aún no está hecho
    .summary = El cambio de este permiso depende de usted: { $permit } en { $place }.
    .next = Abra su solicitud y envíe o pague lo que falta. Hasta entonces su permiso sigue igual.
    .push = El cambio del permiso { $reference } depende de usted.

permit-change-approved =
    .subject = Cambio aprobado: su permiso { $reference }
    .heading = Su permiso ha cambiado
    .summary = La oficina ha modificado su permiso: { $permit } en { $place }.
    .next = Ahora solo vale el nuevo plan. Descargue de nuevo el permiso y llévelo consigo.
    .push = El cambio del permiso { $reference } está aprobado.

permit-change-denied =
    .subject = Cambio denegado: su permiso { $reference }
    .heading = Su cambio se ha denegado
    .summary = La oficina ha denegado el cambio de su permiso: { $permit } en { $place }.
    .next = Su permiso sigue igual. Se le devuelve lo que haya pagado por el cambio.
    .push = El cambio del permiso { $reference } se ha denegado. El permiso se mantiene.

permit-change-lapsed =
    .subject = Cambio caducado: su permiso { $reference }
    .heading = Su cambio ha caducado
    .summary = El cambio de este permiso no se completó a tiempo: { $permit } en { $place }.
    .next = Su permiso sigue igual. Se le devuelve lo que haya pagado por el cambio.
    .push = El cambio del permiso { $reference } ha caducado. El permiso se mantiene.

permit-dates-cancelled =
    .subject = Fechas anuladas por el ayuntamiento: su reserva { $reference }
    .heading = El ayuntamiento ha anulado algunas de sus fechas
    .summary = El ayuntamiento no puede cederle el lugar en algunas fechas: { $permit } en { $place }.
    .next = No use el lugar en esas fechas. Sus tasas se descuentan de la factura, y las demás fechas se mantienen.
    .push = Se han anulado fechas de la reserva { $reference }. Ábrala para ver cuáles.

permit-changed =
    .subject = Novedades de su solicitud de permiso { $reference }
    .next = Abra su solicitud para ver en qué estado está.
    .push = Hay cambios en la solicitud { $reference }.

skip-to-content = Ir al contenido principal

error = Error

problem = Hay un problema

front = Notificaciones
    .why = { $site } usa este servicio para avisarle cuando ocurre algo que usted pidió saber. Para suscribirse, pídaselo a su asistente de IA. Para cambiar cómo le avisamos, abra el enlace de cualquiera de nuestros correos.

bad-link = Este enlace no funciona
    .why = Compruebe que el enlace está completo. Si lo está, ha caducado o ya no se usa. Pida uno nuevo a su asistente de IA.

bad-request = No ha funcionado
    .why = Vuelva atrás, recargue la página e inténtelo de nuevo.

try-later = Lo sentimos, hay un problema con el servicio
    .why = Inténtelo de nuevo en unos minutos.

ticket-refused = No se ha hecho su suscripción
    .why = La página anterior ha caducado o no corresponde a esta petición. Vuelva atrás, recárguela e inténtelo de nuevo.

ticket-used = Esta suscripción ya se ha usado
    .why = Para suscribirse otra vez, vuelva atrás, recargue la página e inténtelo de nuevo.

ticket-unsure = Aún no se ha hecho su suscripción
    .why = No hemos podido conectar con el servicio del que viene.
    .button = Intentar de nuevo

signup = ¿Cómo quiere que le avisemos?
    .why = Elija un medio o varios.
    .about = Le avisaremos sobre:
    .manage = Cambiar sus ajustes

signed-up = Ya tiene activados los avisos
    .why = Este enlace ya ha cumplido su función. Para cambiar algo, abra el enlace de cualquiera de nuestros mensajes o vuelva adonde se suscribió. Si solo usa ntfy, abra la página de ajustes que guardó.

link-spent = Este enlace ya se ha usado
    .why = Dejó de valer al confirmarse una dirección o un dispositivo y ya no puede cambiar nada. Abra el enlace de cualquiera de nuestros mensajes o vuelva adonde se suscribió. Si solo usa ntfy, abra la página de ajustes que guardó.

email = Correo electrónico
    .label = Dirección de correo electrónico
    .hint = Le enviaremos un correo para confirmarla.
    .button = Enviarme el correo de confirmación
    .invalid = Escriba una dirección de correo con el formato correcto, como nombre@example.org
    .too-many = Se han enviado demasiados correos de confirmación. Use el enlace de uno que ya tenga o inténtelo más tarde
    .no-room = No puede añadir más. Quite antes una dirección o un dispositivo
    .hint-approval = Cuando la haya aprobado, le enviaremos un correo para confirmarla.
    .button-approval = Añadir esta dirección

check-email = Revise su correo
    .why = Hemos enviado un enlace a { $address }. Ábralo para confirmar su dirección. Hasta entonces, no le enviaremos nada más.
    .wrong = Corregir la dirección o añadir otro medio de contacto

sms = Mensajes de texto
    .label = Número de móvil
    .hint = Le enviaremos un código para confirmarlo. Responda STOP en cualquier momento para no recibir más.
    .button = Enviarme un código por SMS
    .button-approval = Añadir este número
    .invalid = Escriba un número de móvil completo. Para otro país, empiece por + y su prefijo
    .not-mobile = Escriba un número de móvil. Este no puede recibir nuestros mensajes
    .abroad = No enviamos mensajes a ese país. Elija otro medio
    .too-many = Se han enviado demasiados códigos. Use el último o inténtelo mañana
    .used-up = Ahora no podemos enviar un código. Elija otro medio o inténtelo mañana

check-phone = Mire su teléfono
    .why = Hemos enviado un código al { $number }. Vale una hora. Hasta que lo escriba aquí, no le enviaremos nada más.
    .wrong = Corregir el número, o volver a darlo pasados diez minutos para recibir otro código
    .link = Escribir el código
    .wrong-code = Este código es incorrecto o demasiado antiguo. Tras cinco intentos, vuelva a dar su número para recibir otro.

ntfy = La aplicación ntfy
    .why = Una aplicación gratuita para Android y iPhone. No necesita cuenta y no conocemos ninguna dirección.
    .button = Configurar ntfy

topic = Suscríbase en ntfy
    .why = Instale ntfy desde su tienda de aplicaciones y suscríbase a este tema. Hasta entonces no verá allí ninguno de nuestros mensajes.
    .android = Abrir en la aplicación de Android
    .name = Tema
    .server = Servidor
    .picture = Un código QR con el enlace a su tema
    .web = Abrir el tema en un navegador
    .secret = No lo comparta. Quien lo conozca puede leer estos mensajes y responderlos.
    .next = Continuar, y guarde la página siguiente: un mensaje en ntfy no lleva a sus ajustes
    .link = Ver el tema

confirm = Confirme su dirección de correo
    .why = Después, { $site } enviará los avisos a { $address }.
    .button = Confirmar
    .number = Confirme su número de teléfono

confirmed = Su dirección de correo está confirmada
    .why = Le enviaremos un correo cuando haya novedades. Si ya las hay, el correo está en camino.
    .browser = También están activadas las notificaciones en un navegador. Si no las permitió usted, quítelas en sus ajustes.
    .number = Su número de teléfono está confirmado

confirmed-waiting = Su dirección está confirmada, pero aún no aprobada
    .why = Después de esta se indicó otra dirección. No se enviará nada aquí hasta que se apruebe desde aquella.

too-many-mails = Se han enviado demasiados correos de confirmación
    .why = No se ha cambiado nada. Inténtelo de nuevo mañana.

push = Notificaciones en este dispositivo
    .why = Muestran el resultado incluso con la pantalla bloqueada.
    .button = Permitir notificaciones
    .unsupported = Este navegador no puede mostrar notificaciones de esta página.
    .blocked = Las notificaciones están bloqueadas. Permítalas para este sitio en los ajustes de su navegador e inténtelo de nuevo.
    .failed = Su navegador no ha podido activar las notificaciones. Inténtelo de nuevo o use el correo electrónico.
    .ios = En un iPhone o iPad
    .ios-steps = Toque «Compartir» y luego «Añadir a pantalla de inicio». Abra esta página desde la pantalla de inicio y permita allí las notificaciones.

contacts = Dónde le avisamos
    .none = Aún en ningún sitio. Añada un medio más abajo.
    .browser = Notificaciones en un navegador, añadidas el { $date }
    .active = Activo
    .unconfirmed = Aún sin confirmar
    .unsubscribed = Desactivado
    .dead = No funciona
    .remove = Quitar
    .some-browser = notificaciones en un navegador
    .waiting = Pendiente de aprobación
    .needs-approval = Para evitar intrusos, todo lo que añada aquí debe aprobarse desde una dirección o un dispositivo que ya tenga.

removed = Se ha eliminado
    .why = El enlace que ha usado dependía de ello. Para otros cambios, use el enlace de un mensaje enviado a otra de sus direcciones, o vuelva a suscribirse.

approve = ¿Ha sido usted?
    .why = Apruebe solo lo que haya añadido usted. Recibirá todos sus avisos y podrá cambiar sus ajustes.
    .button = Aprobar
    .refuse = No, quitarlo
    .none = No hay nada pendiente de su aprobación.
    .done = Está aprobado.

afresh = ¿Empezar de cero?
    .link = ¿Ha perdido su correo o su dispositivo? Empiece de cero
    .why = Enviamos un último mensaje a cada dirección y dispositivo anterior, y lo quitamos. Después podrá añadir otros sin aprobación. Los asuntos sobre los que le avisamos no cambian.
    .old = Se quitarán
    .new = Los sustituirán
    .button = Sí, empezar de cero
    .back = No, volver

remove-last = ¿Quitar su único medio de aviso?
    .why = No podríamos avisarle de nada. Podría perderse una resolución o un plazo. Para cambiarlo, añada antes el nuevo.
    .button = Sí, quitarlo
    .back = No, conservarlo

done =
    .added = Le avisaremos por ese medio.
    .removed = Se ha quitado.
    .saved = Sus ajustes se han guardado.
    .stopped = Ya no le avisaremos sobre este asunto.
    .tested = Un mensaje de prueba está en camino.
    .signed-out = Ha cerrado la sesión. Sus seguimientos allí esperan hasta que vuelva a iniciarla.
    .test-refused = No se ha enviado ningún mensaje de prueba. Necesita una dirección activa o un dispositivo activo, y puede hacer cinco pruebas por hora.
    .waiting = Falta su aprobación. Abra el enlace de nuestro mensaje a una dirección o un dispositivo que ya tenga.
    .approved = Está aprobado. Hemos enviado allí un mensaje para confirmarlo.
    .afresh = Se han quitado sus direcciones y dispositivos anteriores. Una dirección nueva recibe un correo para confirmarla.
    .resumed = Volveremos a avisarle sobre este asunto. Compruebe en el servicio si ha ocurrido algo entretanto.
    .paused = Está en pausa. No le avisaremos sobre este asunto hasta que lo reanude.
    .unpaused = Ya no está en pausa. Le contaremos lo que haya ocurrido entretanto.
    .unasked = Falta su aprobación, pero no podemos pedírsela porque ha desactivado nuestros correos. Apruébelo desde el enlace de ajustes de un correo anterior o empiece de cero.
    .answered = Su respuesta se ha transmitido.
    .cancelled = No se enviará.
    .too-late = Ya es demasiado tarde. No ha cambiado nada.
    .disconnected = Ese asistente está desconectado. Los seguimientos que creó continúan.

manage = Sus ajustes de notificaciones

watches = Sobre qué le avisamos
    .none = Nada por ahora.
    .failed = No funciona
    .stop = Desactivar
    .stopped = Desactivado
    .resume = Reactivar
    .ask-again = Para reactivarlo, pídalo donde lo configuró.
    .paused = En pausa
    .pause = Pausar
    .unpause = Reanudar

history = Lo que le hemos comunicado
    .planned = Previsto para el { $date }
    .cancel = No enviarlo
    .more = Más mensajes

order = En qué orden
    .off = No ha elegido ningún orden, así que todos reciben nuestros mensajes.
    .on = Empezamos por el número 1. Pasamos al siguiente si no confirma o responde a tiempo, o de inmediato si no se puede enviar.
    .change = Elegir un orden
    .wait = Minutos antes de pasar al siguiente
    .button = Usar este orden
    .at-once = Avisarme en todos a la vez

preferences = Idioma y horarios
    .language = Idioma
    .time-zone = Zona horaria
    .no-time-zone = Sin definir
    .quiet-hours = Horas de silencio
    .quiet-hint = Las notificaciones y los recordatorios esperan a que terminen estas horas. Deje los dos campos vacíos si no quiere horas de silencio. Escriba las horas como 22:00.
    .from = Desde
    .until = Hasta
    .button = Guardar
    .needs-both = Escriba el inicio y el fin de sus horas de silencio, como 22:00 y 08:00
    .needs-time-zone = Elija su zona horaria para que sepamos cuándo son sus horas de silencio
    .same-time = Escriba un final distinto del inicio o deje los dos campos vacíos

test = Compruebe que funciona
    .button = Enviarme un mensaje de prueba

data = Sus datos
    .download = Descargar mis datos
    .erase = Borrar mis datos
    .by-message = Para ver sus direcciones completas o descargar sus datos, abra el enlace de uno de nuestros correos o notificaciones.

erase = ¿Borrar sus datos?
    .why = Borraremos sus direcciones, sus ajustes y todos los avisos, y no le avisaremos más. Podría no enterarse de una decisión o de un plazo. Esto no se puede deshacer.
    .button = Sí, borrar todo
    .back = No, conservarlos

erased = Sus datos se han borrado
    .why = No le avisaremos más.

reading =
    .why = Confirme la lectura para que quien envió este aviso sepa que le ha llegado.
    .button = He leído este aviso
    .seen = Ha confirmado que ha leído este aviso.
    .overtaken = Esta ya no es la información más reciente.

answer =
    .yes = Sí
    .no = No
    .choices = Puede responder:
    .at = Responda en:
    .why = Vale su primera respuesta.
    .given = Su respuesta: { $answer }
    .closed = Esto ya no necesita respuesta.

unsubscribe-asking = ¿Dejar de recibir estos correos?
    .why = { $site } no enviará más avisos a esta dirección, sobre ningún asunto. Podría no enterarse de una decisión o de un plazo.
    .button = Desactivar los correos

unsubscribe-stopped = Los correos están desactivados
    .why = { $site } no enviará más avisos a esta dirección.
    .button = Volver a activar los correos

unsubscribe-resumed = Los correos vuelven a estar activos
    .why = { $site } volverá a enviar avisos a esta dirección, incluido el último si no lo recibió.

sign-ins = Sus cuentas
    .signed-in = Sesión iniciada
    .ended = La sesión ha terminado
    .sign-in = Iniciar sesión
    .sign-out = Cerrar sesión

login = Iniciar sesión en { $source }
    .why = { $site } usará su cuenta de { $host } para estar pendiente por usted, también en su ausencia.
    .to = Lo que encuentre allí se envía a:
    .only-you = Continúe solo si se trata de usted.
    .button = Continuar a { $source }
    .no-contact = Añada primero una dirección de correo, un número de teléfono o un navegador adonde podamos enviar un código. Después abra este enlace de nuevo.
    .send = Enviarme un código
    .send-again = Enviar un código nuevo
    .code = Código
    .code-hint = Lo hemos enviado allí. Escriba solo un código que haya recibido usted.
    .wrong-code = Este código es incorrecto o ha caducado. Revíselo o pida uno nuevo.
    .too-many = Hemos enviado demasiados códigos. Use el último o vuelva a intentarlo en una hora.
    .done = Ha iniciado sesión en { $source }
    .done-why = Sus seguimientos allí usan ahora esta cuenta. Puede cerrar esta página.

login-expired = Este enlace ha caducado
    .why = Pida uno nuevo donde obtuvo este, o inicie sesión desde su página de ajustes.

login-unknown = Este inicio de sesión no empezó aquí
    .why = Empezó en otro navegador o hace demasiado tiempo. No ha cambiado nada. Abra de nuevo su enlace en este navegador.

login-failed = No ha iniciado sesión
    .why = No ha cambiado nada. Abra de nuevo su enlace para intentarlo otra vez.

proof =
    .powers = Podría ver y cambiar lo que { $site } sigue por usted, leer sus avisos y hacer que se le envíen mensajes. Nunca ve su dirección. Puede desconectarlo en sus ajustes.
    .address-or-number = Correo electrónico o número de móvil
    .why = Un contacto en el que { $site } ya le avisa. Enviaremos allí un código.
    .no-address = No podemos enviar un código ahí. Revise lo que ha escrito.
    .sent = Si { $address } recibe nuestros avisos y hoy no ha recibido demasiados códigos, hay uno en camino.
    .pushed = Si este navegador recibe nuestros avisos, llegará un código como notificación.
    .this-browser = Enviar el código a este navegador
    .again = Empezar de nuevo, con otro código u otra dirección
    .which = Se ha dado de alta más de una vez. ¿Cuál debe usar?
    .since = desde el { $date }

connect-code =
    .subject = { $code } es su código para conectar un asistente
    .heading = Su código es { $code }
    .summary = Conecta un asistente a { $sender }. Escríbalo en la página que lo pidió, antes de 15 minutos. No se lo dé a nadie, ni siquiera a su asistente.
    .push = Conecta un asistente. No se lo dé a nadie.
    .footer = Si no lo ha pedido, ignore este mensaje.
