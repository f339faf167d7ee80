connect = ¿Conectar «{ $client }»?
    .published = El programa está descrito en { $host }.
    .unchecked = El programa ha elegido ese nombre y nadie lo ha comprobado.
    .to-a-site = El acceso será para { $host }.
    .to-a-program = El acceso se da a un programa de este dispositivo, en { $address }.
    .only-if = Continúe solo si acaba de pedir a su propio asistente que se conecte. Si alguien le ha enviado este enlace, no lo haga.
    .allow = Permitir
    .deny = No permitir

not-connected = El asistente no puede conectarse
    .why = No se puede aceptar su petición. Quite { $site } del asistente y vuelva a añadirlo.
    .back = Volver al asistente
    .back-to = Volver a { $host }

connect-expired = Esta petición ha caducado
    .why = No se ha conectado nada. Vuelva a su asistente y pídale que se conecte de nuevo.

connections = Asistentes conectados
    .none = No hay ningún asistente conectado.
    .since = Conectado el { $made }. Último uso el { $used }.
    .end = Desconectar
    .how = Para conectar uno, indíquele esta dirección como servidor MCP:
