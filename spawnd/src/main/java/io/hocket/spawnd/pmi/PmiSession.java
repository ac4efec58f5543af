package io.hocket.spawnd.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hocket.spawnd.client.Note;
import io.hocket.spawnd.client.PmiLine;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// One rank's conversation, in version 1 of the wire protocol or, if its first line asks for that, in version 2.
///
/// Version 1 is a [PmiLine] each way. A message of version 2 is its length in six characters, and `name=value;` pairs.
final class PmiSession {
    static final int MAX_VALUE = 1024;

    private static final int MAX_KEY = 64;
    private static final int MAX_NAME = 256;
    private static final int LENGTH_CHARS = 6;
    /// In a value, a semicolon is doubled. It stays so here, since values only go back to where they came from.
    private static final Pattern PAIR = Pattern.compile("([^=;]++)=((?:[^;]++|;;)*+);");

    private final PmiServer server;
    private final int rank;
    private final int program;
    private final InputStream in;
    private final OutputStream out;
    private final List<String> unfenced = new ArrayList<>();

    PmiSession(PmiServer server, int rank, int program, SocketChannel channel) {
        this.server = server;
        this.rank = rank;
        this.program = program;
        this.in = new BufferedInputStream(Channels.newInputStream(channel));
        this.out = Channels.newOutputStream(channel);
    }

    void serve() throws IOException, InterruptedException {
        try {
            for (Optional<PmiLine> line = PmiLine.read(in); line.isPresent(); line = PmiLine.read(in)) {
                out.write((answer(line.get()) + "\n").getBytes(ISO_8859_1));
                if ("2".equals(line.get().fields().get("pmi_version"))) serveVersion2();
            }
        } catch (ProtocolException | NumberFormatException e) {
            server.report(rank, Note.ofText(Note.Kind.THREW, -1, e.getMessage() + ""));
        }
    }

    private String answer(PmiLine request) throws IOException, InterruptedException {
        if (request.fields().containsKey("mcmd"))
            throw new ProtocolException("Hocket's PMI does not serve MPI_Comm_spawn");
        return switch (request.command()) {
            case "init" -> {
                server.report(rank, Note.of(Note.Kind.JOINED, Note.THROUGH_PMI));
                yield "cmd=response_to_init rc=0 pmi_version="
                        + (request.get("pmi_version").equals("2") ? "2 pmi_subversion=0" : "1 pmi_subversion=1");
            }
            case "get_maxes" ->
                "cmd=maxes rc=0 kvsname_max=" + MAX_NAME + " keylen_max=" + MAX_KEY + " vallen_max=" + MAX_VALUE;
            case "get_appnum" -> "cmd=appnum rc=0 appnum=" + program;
            case "get_universe_size" -> "cmd=universe_size rc=0 size=" + server.size;
            case "get_my_kvsname" -> "cmd=my_kvsname rc=0 kvsname=" + server.jobName;
            case "put" -> put(request, "cmd=put_result rc=0");
            case "barrier_in" -> fence("cmd=barrier_out rc=0");
            case "get" -> {
                String value = server.values.get(request.get("key"));
                yield value == null ? "cmd=get_result rc=-1 msg=no_such_key" : "cmd=get_result rc=0 value=" + value;
            }
            case "publish_name", "unpublish_name", "lookup_name" ->
                "cmd=" + request.command().replace("_name", "_result") + " rc=1 info=unsupported msg=unsupported";
            case "finalize" -> leave("cmd=finalize_ack rc=0");
            case "abort" -> throw abort(Integer.parseInt(request.fields().getOrDefault("exitcode", "1")), "");
            default -> throw unknown(request);
        };
    }

    private void serveVersion2() throws IOException, InterruptedException {
        while (true) {
            String body = read(Integer.parseUnsignedInt(read(LENGTH_CHARS).strip()));
            Map<String, String> fields = new HashMap<>();
            for (Matcher pair = PAIR.matcher(body); pair.lookingAt(); pair.region(pair.end(), body.length())) {
                fields.put(pair.group(1), pair.group(2));
            }
            PmiLine request = new PmiLine(fields);
            String thread = fields.containsKey("thrid") ? "thrid=" + fields.get("thrid") + ";" : "";
            String reply = "cmd=" + request.command() + "-response;" + thread + answerVersion2(request);
            out.write((String.format(Locale.ROOT, "%6d", reply.length()) + reply).getBytes(ISO_8859_1));
        }
    }

    private String answerVersion2(PmiLine request) throws IOException, InterruptedException {
        return switch (request.command()) {
            case "fullinit" ->
                "rc=0;pmi-version=2;pmi-subversion=0;rank=" + rank + ";size=" + server.size + ";appnum=" + program
                        + ";debugged=FALSE;pmiverbose=FALSE;";
            case "job-getid" -> "rc=0;jobid=" + server.jobName + ";";
            case "kvs-put" -> put(request, "rc=0;");
            case "kvs-fence" -> fence("rc=0;");
            case "kvs-get" -> found(server.values.get(request.get("key")));
            case "info-getjobattr" ->
                found(
                        switch (request.get("key")) {
                            case "universeSize" -> Integer.toString(server.size);
                            case PmiServer.MAPPING_KEY -> server.values.get(PmiServer.MAPPING_KEY);
                            default -> null;
                        });
            case "info-putnodeattr" -> {
                server.putOnHost(request.get("key"), request.get("value"));
                yield "rc=0;";
            }
            case "info-getnodeattr" ->
                found(server.getOnHost(
                        request.get("key"),
                        "TRUE".equalsIgnoreCase(request.fields().get("wait"))));
            case "name-publish", "name-unpublish", "name-lookup", "spawn" -> "rc=1;errmsg=unsupported;";
            case "finalize" -> leave("rc=0;");
            case "abort" -> throw abort(1, request.fields().getOrDefault("msg", ""));
            default -> throw unknown(request);
        };
    }

    private String read(int length) throws IOException {
        byte[] bytes = in.readNBytes(length);
        if (bytes.length < length) throw new EOFException();
        return new String(bytes, ISO_8859_1);
    }

    private static String found(@Nullable String value) {
        return value == null ? "rc=0;found=FALSE;" : "rc=0;found=TRUE;value=" + value + ";";
    }

    private String put(PmiLine request, String reply) throws ProtocolException {
        server.values.put(request.get("key"), request.get("value"));
        unfenced.addAll(List.of(request.get("key"), request.get("value")));
        return reply;
    }

    private String fence(String reply) throws IOException, InterruptedException {
        server.fence(rank, unfenced);
        unfenced.clear();
        return reply;
    }

    private String leave(String reply) {
        server.report(rank, Note.of(Note.Kind.LEFT, 0));
        return reply;
    }

    /// Waits for the rank to end. An answer, or the end of the connection, would let an MPICH program run on.
    private EOFException abort(int status, String message) throws IOException {
        server.report(rank, Note.ofText(Note.Kind.ABORTED, status, message));
        in.transferTo(OutputStream.nullOutputStream());
        return new EOFException();
    }

    private static ProtocolException unknown(PmiLine request) throws ProtocolException {
        return new ProtocolException("Hocket's PMI has no request " + request.command());
    }
}
