package mpi;

/// What a process sees of a [File].
public final class FileView {
    private final long disp;
    private final Datatype etype;
    private final Datatype filetype;
    private final String datarep;

    /// Creates a description of a view.
    public FileView(long disp, Datatype etype, Datatype filetype, String datarep) {
        this.disp = disp;
        this.etype = etype;
        this.filetype = filetype;
        this.datarep = datarep;
    }

    /// Returns the byte at which the view starts.
    public long getDisp() {
        return disp;
    }

    /// Returns the unit of offsets.
    public Datatype getEType() {
        return etype;
    }

    /// Returns the pattern of data and holes that is repeated through the file.
    public Datatype getFileType() {
        return filetype;
    }

    /// Returns how elements are stored.
    public String getDataRep() {
        return datarep;
    }
}
