package io.walpress.cli;

import io.walpress.codec.WalpressException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A file that appears under its name only once it is complete and on disk. Until {@link
 * #copyAccess} only its owner may read it. A device or a named pipe is written as it is.
 */
final class OutputFile implements AutoCloseable {
  private final Path target;
  private final boolean overwrite;
  private final @Nullable Path draft;
  private final FileOutputStream out;

  OutputFile(Path path, boolean overwrite) throws IOException {
    this.overwrite = overwrite;
    if (Files.isDirectory(path)) {
      throw new WalpressException(path + " is a directory");
    } else if (Files.exists(path) && !Files.isRegularFile(path)) {
      target = path;
      draft = null;
    } else if (Files.exists(path, LinkOption.NOFOLLOW_LINKS) && !overwrite) {
      throw new WalpressException(path + " already exists; --force overwrites it");
    } else {
      // The file that a link leads to is replaced, not the link.
      target = Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
      draft = createDraft(Objects.requireNonNull(target.getParent()));
    }
    out = new FileOutputStream(Objects.requireNonNullElse(draft, target).toFile());
  }

  OutputStream stream() {
    return out;
  }

  /**
   * Gives the file the permissions and time of another, and its owner and group if that is allowed.
   */
  void copyAccess(Path source) throws IOException {
    if (draft == null) {
      return;
    }
    PosixFileAttributes original = Files.readAttributes(source, PosixFileAttributes.class);
    PosixFileAttributeView view = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
    Set<PosixFilePermission> permissions = original.permissions();
    view.setTimes(original.lastModifiedTime(), null, null);
    try {
      view.setGroup(original.group());
    } catch (FileSystemException notAMember) {
      // What the original's group may do must not pass to another group.
      permissions.remove(PosixFilePermission.GROUP_WRITE);
      if (!permissions.contains(PosixFilePermission.OTHERS_READ)) {
        permissions.remove(PosixFilePermission.GROUP_READ);
      }
    }
    try {
      view.setPermissions(permissions);
      view.setOwner(original.owner());
    } catch (FileSystemException notAllowed) {
      // Only root gives files away, and some file systems know no permissions.
    }
  }

  /** Makes the content durable, and then the name. */
  void commit() throws IOException {
    if (draft == null) {
      return;
    }
    out.getFD().sync();
    if (overwrite) {
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } else {
      Files.move(draft, target);
    }
    try (FileChannel folder = FileChannel.open(Objects.requireNonNull(target.getParent()))) {
      folder.force(true);
    }
  }

  @Override
  public void close() throws IOException {
    out.close();
    if (draft != null) {
      Files.deleteIfExists(draft);
    }
  }

  private static Path createDraft(Path folder) throws IOException {
    try {
      Path draft = Files.createTempFile(folder, ".walpress-", ".tmp");
      draft.toFile().deleteOnExit(); // For Ctrl-C.
      return draft;
    } catch (AccessDeniedException e) {
      throw new AccessDeniedException(folder.toString());
    } catch (NoSuchFileException e) {
      throw new NoSuchFileException(folder.toString());
    }
  }
}
